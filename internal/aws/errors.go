package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi"
)

// Error codes of EC2.
const (
	CodeNoCapacity = "InsufficientInstanceCapacity"
	CodeNoInstance = "InvalidInstanceID.NotFound"
)

// remedies covers the codes whose HTTP status would suggest the wrong cure.
var remedies = map[string]string{
	CodeNoCapacity:          "Try again later, or choose another instance_type or availability zone.",
	"RequestLimitExceeded":  "EC2 is limiting requests. Try again later, with a higher max_retries or a lower -parallelism.",
	"Throttling":            "AWS is limiting requests. Try again later, with a higher max_retries or a lower -parallelism.",
	"InvalidClientTokenId":  checkCredentials,
	"SignatureDoesNotMatch": checkCredentials,
	"ExpiredToken":          checkCredentials,
	"OperationNotPermitted": "Turn off the protection that the message names and apply. For a destroy or a replacement, applying force_destroy = true first does too.",
}

const checkCredentials = "Check the credentials in the provider's aws block and in the environment, then try again."

// operation is a method of an SDK client.
type operation[In, Out, Options any] func(context.Context, *In, ...func(*Options)) (*Out, error)

// Call is how every AWS call is made, so that its failure is a cloudapi.Error.
func Call[In, Out, Options any](ctx context.Context, method operation[In, Out, Options], input *In) (*Out, error) {
	output, err := method(ctx, input)
	return output, convert(err)
}

// Send is Call for a write whose answer says nothing.
func Send[In, Out, Options any](ctx context.Context, method operation[In, Out, Options], input *In) error {
	_, err := Call(ctx, method, input)
	return err
}

func convert(err error) error {
	failed, ok := errors.AsType[*smithy.OperationError](err)
	if !ok {
		return err
	}
	// A call that needed credentials reports the failure to get them.
	if inner, ok := errors.AsType[*smithy.OperationError](failed.Err); ok {
		return convert(inner)
	}
	name := action(failed.Service(), failed.Operation())
	answer, ok := errors.AsType[*awshttp.ResponseError](err)
	if !ok || answer.HTTPStatusCode() < http.StatusMultipleChoices {
		return fmt.Errorf("%s: %w", name, failed.Err)
	}
	converted := &cloudapi.Error{
		Operation: name,
		Status:    answer.HTTPStatusCode(),
		Message:   http.StatusText(answer.HTTPStatusCode()),
		RequestID: answer.ServiceRequestID(),
		Cause:     err,
	}
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && refusal.ErrorCode() != "UnknownError" {
		converted.Code, converted.Message = refusal.ErrorCode(), cmp.Or(refusal.ErrorMessage(), converted.Message)
		converted.Remedy = remedies[converted.Code]
	}
	return converted
}

// action returns the IAM action of a call.
func action(service, operation string) string { return strings.ToLower(service) + ":" + operation }

// IsDenied reports whether the credentials lack a permission.
func IsDenied(err error) bool {
	return cloudapi.HasCode(err, "UnauthorizedOperation", "AccessDenied", "AccessDeniedException")
}

// IsNotFound matches the code that each kind of object has for it.
func IsNotFound(err error) bool {
	failure, ok := errors.AsType[*cloudapi.Error](err)
	return ok && strings.Contains(failure.Code, "NotFound") || errors.Is(err, errNotListed)
}

// IsUnanswered reports whether a read was denied, is not offered here, or found
// nothing. None of these says anything of an instance.
func IsUnanswered(err error) bool {
	return IsDenied(err) || IsNotFound(err) || Mentions(err, "InvalidParameterValue", "Unknown attribute") ||
		cloudapi.HasCode(err, "Unsupported", "UnsupportedOperation", "UnsupportedOperationException", "InvalidAction")
}

// Mentions tells apart the failures that EC2 files under one code.
func Mentions(err error, code, words string) bool {
	failure, ok := errors.AsType[*cloudapi.Error](err)
	return ok && failure.Code == code && strings.Contains(failure.Message, words)
}

// IsRefused reports whether EC2 found fault with the request itself.
func IsRefused(err error) bool { return cloudapi.HasStatus(err, http.StatusBadRequest) }

// errNotListed is an answer that leaves out an object, as a filter does where a
// call by id would fail.
var errNotListed = errors.New("check that it exists, then try again")

// NotListed is the error for an object that an operation's answer leaves out.
func NotListed(operation, object string) error {
	return fmt.Errorf("%s does not list %s; %w", operation, object, errNotListed)
}
