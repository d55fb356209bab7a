package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Cloud defines a block of the provider, whose settings S give the client C,
// and the resources that use that client.
type Cloud[S, C any] struct {
	// Name is the block's name.
	Name        string
	Description string
	// Settings are rows without effects. Those at the top level are Optional.
	Settings []Row[S, NoClient]
	// Connect runs once, when a resource first needs the cloud. It must not keep
	// the context, which belongs to that resource's request.
	Connect   func(ctx context.Context, settings *S, process Process) (C, error)
	Resources []ResourceOf[C]
}

// Process is what the provider knows of its surroundings.
type Process struct {
	Getenv func(name string) string
	// UserAgent is "terraform-provider-patched/" and the version.
	UserAgent string
}

// Policy holds the provider's settings that concern every cloud.
type Policy struct{ RefuseDisruption bool }

// AnyCloud is a Cloud of any types.
type AnyCloud interface {
	// Serve returns the cloud as one provider instance uses it.
	Serve(Process, *Policy) *Service
}

// Service is one cloud within one provider instance.
type Service struct {
	Name string

	settings  *definition
	resources []*definition

	mu      sync.Mutex
	config  value
	client  any
	failure error
}

var errSettingsUnknown = errors.New("its settings depend on values that are not known until apply. " +
	"Apply what they depend on first, with -target, or give them fixed values")

// Serve implements AnyCloud.
func (c Cloud[S, C]) Serve(process Process, policy *Policy) *Service {
	root, err := bind(reflect.TypeFor[S](), attributesOf(c.Settings))
	root.doc = c.Description
	service := &Service{Name: c.Name, settings: &definition{typeName: c.Name, root: root, err: err}}

	connect := func(ctx context.Context, config value) (any, error) {
		settings, err := withEnvironment(root, config, process.Getenv)
		if err != nil {
			return nil, err
		}
		return c.Connect(ctx, as[*S](root.decode(settings)), process)
	}
	client := func(ctx context.Context) (C, error) {
		connected, err := service.connectOnce(ctx, connect)
		typed, _ := connected.(C)
		return typed, err
	}
	for _, res := range c.Resources {
		service.resources = append(service.resources, res.Bind(client, policy))
	}
	return service
}

// connectOnce keeps a failure too: a fleet must not try a wrong password once
// for each resource.
func (s *Service) connectOnce(ctx context.Context, connect func(context.Context, value) (any, error)) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client != nil || s.failure != nil {
		return s.client, s.failure
	}
	client, err := any(nil), errSettingsUnknown
	if !s.config.contains(unknownInput) {
		client, err = connect(ctx, s.config)
	}
	if err == nil {
		s.client = client
		return client, nil
	}
	err = fmt.Errorf("setting up the provider's %s block: %w", s.Name, err)
	if ctx.Err() == nil {
		s.failure = err
	}
	return nil, err
}

// Block returns the schema of the cloud's block.
func (s *Service) Block() (providerschema.Block, error) {
	if s.settings.err != nil {
		return nil, s.settings.err
	}
	return settingsSchema(s.settings.root), nil
}

// Validate checks the cloud's block, which is null if it is absent.
func (s *Service) Validate(block tftypes.Value) diag.Diagnostics {
	r := s.settings.newRun(validating)
	if config := r.accept(block, unknownInput); config.state == known {
		r.validate(config)
	}
	var diags diag.Diagnostics
	for _, problem := range r.diags {
		add := diags.AddAttributeError
		if problem.Severity() == diag.SeverityWarning {
			add = diags.AddAttributeWarning
		}
		add(path.Root(s.Name), problem.Summary()+" in the "+s.Name+" block", problem.Detail())
	}
	return diags
}

// Configure stores the cloud's block until a resource needs the cloud.
func (s *Service) Configure(block tftypes.Value) diag.Diagnostics {
	r := s.settings.newRun(validating)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.config, s.client, s.failure = r.accept(block, unknownInput), nil, nil
	return r.diags
}

// Resources returns the cloud's resources for the framework.
func (s *Service) Resources() []resource.Resource {
	resources := make([]resource.Resource, len(s.resources))
	for i, def := range s.resources {
		resources[i] = served{def}
		if def.identity != nil {
			resources[i] = identified{served{def}}
		}
	}
	return resources
}

// Arguments returns the arguments of each of the cloud's resources, by type.
func (s *Service) Arguments() map[string][]Argument {
	arguments := map[string][]Argument{}
	for _, def := range s.resources {
		arguments[def.typeName] = def.arguments()
	}
	return arguments
}
