package aws

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var importID = regexp.MustCompile(`^(i-[0-9a-f]{8}(?:[0-9a-f]{9})?)(?:@([a-z0-9-]+))?$`)

func parseID(id string) (*instance, error) {
	parts := importID.FindStringSubmatch(id)
	if parts == nil {
		return nil, fmt.Errorf("%q is not of the form i-0123456789abcdef0 or i-0123456789abcdef0@eu-west-1", id)
	}
	return &instance{ID: parts[1], Region: parts[2]}, nil
}

var identity = &engine.Identity[instance]{
	Required: map[string]string{"id": "The instance's id."},
	Optional: map[string]string{"account_id": "The instance's account.", "region": "The instance's region."},
	Of: func(m *instance) map[string]string {
		return map[string]string{"id": m.ID, "account_id": m.account(), "region": m.region()}
	},
	Parse: func(given map[string]string) (*instance, error) {
		m, err := parseID(strings.TrimSuffix(given["id"]+"@"+given["region"], "@"))
		if err == nil && given["account_id"] != "" {
			m.ARN = instanceARN(m.Region, given["account_id"], m.ID)
		}
		return m, err
	},
}

// partitions maps the beginning of a region's name to its partition, if that is
// not the commercial one.
var partitions = map[string]string{
	"cn-": "aws-cn", "us-gov-": "aws-us-gov", "eusc-": "aws-eusc",
	"us-iso-": "aws-iso", "us-isob-": "aws-iso-b", "eu-isoe-": "aws-iso-e", "us-isof-": "aws-iso-f",
}

func instanceARN(region, account, id string) string {
	partition := "aws"
	for prefix, name := range partitions {
		if strings.HasPrefix(region, prefix) {
			partition = name
		}
	}
	return arn.ARN{Partition: partition, Service: "ec2", Region: region, AccountID: account, Resource: "instance/" + id}.String()
}

func refuseFlatState(map[string]json.RawMessage) error {
	return errors.New("this state is too old to read. Run `terraform apply -refresh-only` with the hashicorp/aws provider first, " +
		"or remove the resource from the state and import it")
}

// moveCPUOptions moves the two top-level CPU attributes of version 1 into their
// block, where it lacks them.
func moveCPUOptions(attributes map[string]json.RawMessage) error {
	type block struct {
		SEVSNP  string `json:"amd_sev_snp"`
		Cores   int    `json:"core_count"`
		Threads int    `json:"threads_per_core"`
	}
	var (
		blocks []block
		flat   block
		err    error
	)
	for name, target := range map[string]any{"cpu_options": &blocks, "cpu_core_count": &flat.Cores, "cpu_threads_per_core": &flat.Threads} {
		if stored, ok := attributes[name]; ok {
			err = errors.Join(err, json.Unmarshal(stored, target))
		}
	}
	if err != nil || flat == (block{}) {
		return err
	}
	nested := firstOf(blocks)
	nested.Cores, nested.Threads = cmp.Or(nested.Cores, flat.Cores), cmp.Or(nested.Threads, flat.Threads)
	attributes["cpu_options"], err = json.Marshal([]block{nested})
	return err
}
