package awssim

import (
	"strconv"
	"strings"
	"time"
)

// SpotRequest is the request behind a spot instance.
type SpotRequest struct {
	ID           string     `xml:"spotInstanceRequestId"`
	State        string     `xml:"state"`
	Status       string     `xml:"status>code"`
	Type         string     `xml:"type"`
	Price        string     `xml:"spotPrice"`
	Interruption string     `xml:"instanceInterruptionBehavior"`
	ValidUntil   *time.Time `xml:"validUntil"`
}

func (i *Instance) setMarket(p params) *refusal {
	i.Lifecycle = p["MarketType"]
	if i.Lifecycle != "spot" {
		return first(
			p.oneOf("MarketType", "capacity-block", "interruptible-capacity-reservation"),
			refuseIf(p.has("SpotOptions"), "InvalidParameterCombination", "Spot options need the market type spot."),
		)
	}
	options := p.in("SpotOptions")
	price, badPrice := strconv.ParseFloat(options.or("MaxPrice", "0.0104"), 64)
	i.Spot = &SpotRequest{
		ID: "sir-" + strings.TrimPrefix(i.ID, "i-"), State: "active", Status: "fulfilled", Price: strconv.FormatFloat(price, 'f', 6, 64),
		Type: options.or("SpotInstanceType", "one-time"), Interruption: options.or("InstanceInterruptionBehavior", "terminate"),
	}
	if until, err := time.Parse(time.RFC3339, options["ValidUntil"]); err == nil {
		i.Spot.ValidUntil = &until
	}
	persistent := i.Spot.Type == "persistent"
	return first(
		options.oneOf("SpotInstanceType", "one-time", "persistent"),
		options.oneOf("InstanceInterruptionBehavior", "terminate", "stop", "hibernate"),
		refuseIf(badPrice != nil || price <= 0.001, "InvalidParameterValue", "The maximum price must be more than 0.001."),
		refuseIf(persistent == (i.Spot.Interruption == "terminate"), "InvalidParameterCombination",
			"The request type '%s' is not supported with the interruption behavior '%s'.", i.Spot.Type, i.Spot.Interruption),
		refuseIf(!persistent && options.has("ValidUntil"), "InvalidParameterCombination", "ValidUntil is supported only for persistent requests."),
		refuseIf(i.TerminationProtection, "InvalidParameterCombination", "Spot Instances cannot have termination protection."),
	)
}

func (c *Cloud) describeSpotRequests(r *request) (any, *refusal) {
	var all []*SpotRequest
	for _, instance := range c.instances {
		if instance.Spot != nil && instance.visibleTo(r) {
			all = append(all, instance.Spot)
		}
	}
	id := func(s *SpotRequest) string { return s.ID }
	page, next, refused := describe(r.params, all, "SpotInstanceRequestId", id, fields[*SpotRequest]{"spot-instance-request-id": id})
	return struct {
		Items []*SpotRequest `xml:"spotInstanceRequestSet>item"`
		Next  string         `xml:"nextToken,omitempty"`
	}{page, next}, refused
}

func (c *Cloud) cancelSpotRequests(r *request) (any, *refusal) {
	i, refused := c.instance(r, c.subjectOf(r.params))
	if refused != nil || i.Spot == nil {
		return nil, notFound(r.get("SpotInstanceRequestId.1"))
	}
	i.Spot.State, i.Spot.Status = "cancelled", "request-canceled-and-instance-running"
	if i.State == "stopped" { // Cancelling terminates a stopped instance, and leaves a running one.
		c.pass(i, "shutting-down", "terminated", func() { c.release(i) })
	}
	return acknowledged, nil
}
