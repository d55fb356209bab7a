package oci

import (
	"context"
	"fmt"
	"strings"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/workrequests"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/wait"
)

// AwaitComputeWork waits for the work requests that a response header lists.
func (c *Client) AwaitComputeWork(ctx context.Context, header *string) error {
	for _, id := range strings.Fields(strings.ReplaceAll(values.From(header), ",", " ")) {
		err := wait.Until(ctx, "work request "+id, func(ctx context.Context) (string, error) {
			work, err := c.GetComputeWork(ctx, workrequests.GetWorkRequestRequest{WorkRequestId: &id})
			if err != nil {
				return "", err
			}
			return workProgress(string(work.Status), func() string { return c.ComputeWorkErrors(ctx, id) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ComputeWorkErrors says why a work request failed.
func (c *Client) ComputeWorkErrors(ctx context.Context, id string) string {
	listed, err := c.ListComputeWorkErrors(ctx, workrequests.ListWorkRequestErrorsRequest{WorkRequestId: &id})
	return workErrors(listed.Items, err, func(e workrequests.WorkRequestError) (code, message *string) { return e.Code, e.Message })
}

// AwaitAddonWork waits for a work request of Container Engine. It shows each
// answer to seen.
func (c *Client) AwaitAddonWork(ctx context.Context, id *string, seen func(oke.WorkRequest)) error {
	return wait.Until(ctx, "work request "+values.From(id), func(ctx context.Context) (string, error) {
		work, err := c.GetAddonWork(ctx, oke.GetWorkRequestRequest{WorkRequestId: id})
		if err != nil {
			return "", err
		}
		seen(work.WorkRequest)
		return workProgress(string(work.Status), func() string {
			listed, err := c.ListAddonWorkErrors(ctx, oke.ListWorkRequestErrorsRequest{WorkRequestId: id, CompartmentId: work.CompartmentId})
			return workErrors(listed.Items, err, func(e oke.WorkRequestError) (code, message *string) { return e.Code, e.Message })
		})
	})
}

func workProgress(status string, reasons func() string) (pending string, err error) {
	switch status {
	case "SUCCEEDED":
		return wait.Done, nil
	case "ACCEPTED", "IN_PROGRESS", "CANCELING":
		return "its status is " + status, nil
	default:
		return "", fmt.Errorf("its status is %q: %s", status, reasons())
	}
}

func workErrors[E any](listed []E, err error, parts func(E) (code, message *string)) string {
	if err != nil {
		return "its errors could not be read: " + err.Error()
	}
	if len(listed) == 0 {
		return "it lists no errors"
	}
	reasons := make([]string, len(listed))
	for i, e := range listed {
		code, message := parts(e)
		reasons[i] = fmt.Sprintf("%s (%s)", values.From(message), values.From(code))
	}
	return strings.Join(reasons, "; ")
}
