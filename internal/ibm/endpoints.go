package ibm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
)

const (
	public           = "public"
	private          = "private"
	publicAndPrivate = "public-and-private"
)

type endpoints struct {
	power, iam, tagging, search *url.URL
}

// findEndpoints takes each URL from its variable, else from the endpoints file,
// else from the region and the visibility. Power has only a public endpoint.
func findEndpoints(region, visibility, path string, getenv func(string) string) (found endpoints, err error) {
	var file map[string]map[string]map[string]string // by variable, visibility and region
	if path != "" {
		text, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(text, &file)
		}
		if err != nil {
			return found, fmt.Errorf("endpoints_file_path must name a JSON file of URLs by variable, visibility and region: %w", err)
		}
	}

	var iamPrefix, taggingPrefix string
	if visibility != public {
		iamPrefix, taggingPrefix = "private.", "private.us-south."
		if region == "us-south" || region == "us-east" {
			iamPrefix += region + "."
		}
		if slices.Contains([]string{"au-syd", "eu-gb", "eu-de"}, region) {
			taggingPrefix = "private." + region + "."
		}
	}
	resolve := func(variable, fallback string) *url.URL {
		address := cmp.Or(getenv(variable), fallback)
		if strings.HasPrefix(address, "power-iaas.") {
			address = region + "." + address
		}
		if !strings.Contains(address, "://") {
			address = "https://" + address
		}
		parsed, invalid := url.Parse(strings.TrimSuffix(address, "/"))
		if invalid != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
			err = errors.Join(err, fmt.Errorf("%s must be a URL such as https://host:port", variable))
		}
		return parsed
	}
	platform := func(variable, fallback string) *url.URL {
		return resolve(variable, cmp.Or(file[variable][visibility][region], fallback))
	}
	found.power = resolve("IBMCLOUD_PI_API_ENDPOINT", "power-iaas.cloud.ibm.com")
	found.iam = platform("IBMCLOUD_IAM_API_ENDPOINT", iamPrefix+"iam.cloud.ibm.com")
	found.tagging = platform("IBMCLOUD_GT_API_ENDPOINT", "tags."+taggingPrefix+"global-search-tagging.cloud.ibm.com")
	found.search = platform("IBMCLOUD_GS_API_ENDPOINT", "api."+taggingPrefix+"global-search-tagging.cloud.ibm.com")
	return found, err
}
