package opc

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/lists"
)

// Collection is the path under which the API keeps one type of object.
type Collection string

// The collections of what an instance's template can name.
const (
	ImageLists            Collection = "/imagelist"
	SSHKeys               Collection = "/sshkey"
	Volumes               Collection = "/storage/volume"
	SecurityLists         Collection = "/seclist"
	IPReservations        Collection = "/ip/reservation"
	IPNetworks            Collection = "/network/v1/ipnetwork"
	IPNetworkReservations Collection = "/network/v1/ipreservation"
	VNICSets              Collection = "/network/v1/vnicset"
)

var errAbsent = errors.New("no such object")

// Has reports whether an object exists. Only a yes is kept, since an apply may make the object.
func (c *Client) Has(ctx context.Context, in Collection, name QualifiedName) (bool, error) {
	at := name.URL(string(in))
	exists, err := c.known.Get(ctx, at, func(ctx context.Context) (bool, error) {
		err := c.Call(ctx, http.MethodGet, at, nil, nil)
		if NotFound(err) {
			return false, errAbsent
		}
		if refusal, ok := errors.AsType[*cloudapi.Error](err); ok && refusal.Operation == http.MethodGet+" "+at.Path {
			refusal.Operation = http.MethodGet + " " + string(in) // The name may be secret.
		}
		return err == nil, err
	})
	if errors.Is(err, errAbsent) {
		return false, nil
	}
	return exists, err
}

// Shapes lists the names of the site's shapes.
func (c *Client) Shapes(ctx context.Context) ([]string, error) {
	return c.shapes.Get(ctx, struct{}{}, func(ctx context.Context) ([]string, error) {
		type shape struct{ Name string }
		var all struct{ Result []shape }
		err := c.Call(ctx, http.MethodGet, url.URL{Path: "/shape/"}, nil, &all)
		return lists.Map(all.Result, func(s shape) string { return s.Name }), err
	})
}
