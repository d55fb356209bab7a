package ibmsim

import (
	"net/http"
	"slices"

	"github.com/IBM-Cloud/power-go-client/power/models"
)

// noGroup is what an instance outside any placement group reports.
const noGroup = "none"

func (c *Cloud) joinPlacementGroup(r *request, body *models.PlacementGroupServer) answer {
	group := r.PathValue("group")
	return c.onInstance(r, *body.ID, func(r *request) answer {
		switch {
		case !slices.Contains(placementGroups, group):
			return refuse(http.StatusNotFound, "placement-group does not exist. ID: %s", group)
		case *r.instance.PlacementGroup != noGroup:
			return refuse(http.StatusBadRequest, "pvm-instance %s is already part of a placement-group", *body.ID)
		case slices.ContainsFunc(c.members(group), func(id string) bool { return c.instances[id].is(building) }):
			return refuse(http.StatusConflict, "a member of placement-group %s is still building", group)
		}
		return c.place(r, group)
	})
}

func (c *Cloud) leavePlacementGroup(r *request, body *models.PlacementGroupServer) answer {
	return c.onInstance(r, *body.ID, func(r *request) answer {
		if group := r.PathValue("group"); *r.instance.PlacementGroup != group {
			return refuse(http.StatusBadRequest, "pvm-instance %s is not part of placement-group %s", *body.ID, group)
		}
		return c.place(r, noGroup)
	})
}

func (c *Cloud) place(r *request, destination string) answer {
	c.work(r.instance, func() { r.instance.PlacementGroup = &destination })
	group := r.PathValue("group")
	return reply(http.StatusOK, &models.PlacementGroup{ID: &group, Name: &group, Policy: new("affinity"), Members: c.members(group)})
}

func (c *Cloud) members(group string) []string {
	ids := []string{}
	for id, instance := range c.instances {
		if value(instance.PlacementGroup) == group {
			ids = append(ids, id)
		}
	}
	return ids
}
