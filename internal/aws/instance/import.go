package instance

import (
	"errors"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

var importID = regexp.MustCompile(`^(i-[0-9a-f]{8}(?:[0-9a-f]{9})?)(?:@([a-z0-9-]+))?$`)

func parseID(id string) (*model, error) {
	parts := importID.FindStringSubmatch(id)
	if parts == nil {
		return nil, errors.New("the id is not of the form i-0123456789abcdef0 or i-0123456789abcdef0@eu-west-1")
	}
	return &model{ID: parts[1], Region: parts[2]}, nil
}

var identity = &engine.Identity[model]{
	Required: map[string]string{"id": "The instance's id."},
	Optional: map[string]string{"account_id": "The instance's account.", "region": "The instance's region."},
	Of: func(m *model) map[string]string {
		return map[string]string{"id": m.ID, "account_id": m.account(), "region": m.region()}
	},
	Parse: func(given map[string]string) (*model, error) {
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
