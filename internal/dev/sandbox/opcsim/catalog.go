package opcsim

import (
	"net/http"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// collections gives the path under which the API keeps each kind.
var collections = map[string]Kind{
	"/imagelist":                ImageList,
	"/sshkey":                   SSHKey,
	"/storage/volume":           Volume,
	"/seclist":                  SecurityList,
	"/ip/reservation":           IPReservation,
	"/network/v1/ipnetwork":     IPNetwork,
	"/network/v1/ipreservation": IPNetworkReservation,
	"/network/v1/vnicset":       VNICSet,
}

type named struct {
	Name string `json:"name"`
}

func (c *Cloud) getNamed(request *sim.Request, wanted reference) sim.Response {
	if !c.catalog[wanted] {
		return notFound(request, wanted.name)
	}
	return answer(http.StatusOK, named{wanted.name})
}

func listShapes(*sim.Request, string) sim.Response {
	var result []named
	for _, shape := range shapes {
		result = append(result, named{shape})
	}
	return answer(http.StatusOK, map[string][]named{"result": result})
}
