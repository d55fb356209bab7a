package awssim

import (
	"errors"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/smithy-go"
)

func started(t *testing.T) *Cloud {
	t.Helper()
	cloud := Start()
	t.Cleanup(cloud.Close)
	return cloud
}

func (c *Cloud) client(region, key, secret string) *ec2.Client {
	return ec2.New(ec2.Options{
		BaseEndpoint: &c.URL, Region: region, Retryer: aws.NopRetryer{}, Credentials: credentials.NewStaticCredentialsProvider(key, secret, ""),
	})
}

func code[T any](_ T, err error) string {
	if refused, ok := errors.AsType[smithy.APIError](err); ok {
		return refused.ErrorCode()
	} else if err != nil {
		return err.Error()
	}
	return "ok"
}

func want(t *testing.T, got, wanted string) {
	t.Helper()
	if got != wanted {
		t.Errorf("the answer is %s, want %s", got, wanted)
	}
}

func launchInput(token string) *ec2.RunInstancesInput {
	return &ec2.RunInstancesInput{MinCount: new(int32(1)), MaxCount: new(int32(1)), ImageId: new(Image), InstanceType: "t3.micro", ClientToken: &token}
}

func TestCallersSeeOnlyTheirOwn(t *testing.T) {
	cloud := started(t)
	cloud.SeedAdopted()
	describe := func(region, key, secret string) string {
		return code(cloud.client(region, key, secret).DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{InstanceIds: []string{RichInstance}}))
	}
	want(t, describe(Region, AccessKey, SecretKey), "ok")
	want(t, describe(Region, AccessKey, OtherSecretKey), "AuthFailure")
	want(t, describe(Region, OtherAccessKey, OtherSecretKey), "InvalidInstanceID.NotFound")
	want(t, describe("eu-west-1", AccessKey, SecretKey), "InvalidInstanceID.NotFound")
}

func TestClientTokenLaunchesOnce(t *testing.T) {
	cloud := started(t)
	client, input := cloud.client(Region, AccessKey, SecretKey), launchInput("token")
	want(t, code(client.RunInstances(t.Context(), input)), "ok")
	want(t, code(client.RunInstances(t.Context(), input)), "ok")
	input.InstanceType = "t3.large"
	want(t, code(client.RunInstances(t.Context(), input)), "IdempotentParameterMismatch")
	if live := cloud.Live(); len(live) != 1 {
		t.Errorf("the instances are %v, want one", live)
	}
}

func TestTypeChangesOnlyWhenStopped(t *testing.T) {
	cloud := started(t)
	cloud.SeedAdopted()
	cloud.SetTransitionTime(time.Hour)
	client := cloud.client(Region, AccessKey, SecretKey)
	resize := func() string {
		return code(client.ModifyInstanceAttribute(t.Context(), &ec2.ModifyInstanceAttributeInput{
			InstanceId: new(RichInstance), InstanceType: &types.AttributeValue{Value: new("t3.large")},
		}))
	}
	want(t, resize(), "IncorrectInstanceState")
	want(t, code(client.StopInstances(t.Context(), &ec2.StopInstancesInput{InstanceIds: []string{RichInstance}})), "ok")
	want(t, resize(), "IncorrectInstanceState")
	cloud.Settle()
	want(t, resize(), "ok")
}

func TestAllowCoversImpliedActions(t *testing.T) {
	cloud := started(t)
	client, input := cloud.client(Region, AccessKey, SecretKey), launchInput("token")
	input.IamInstanceProfile = &types.IamInstanceProfileSpecification{Name: new("app")}
	cloud.Allow("ec2:RunInstances")
	want(t, code(client.RunInstances(t.Context(), input)), "UnauthorizedOperation")
	cloud.Allow("ec2:RunInstances", "iam:PassRole")
	want(t, code(client.RunInstances(t.Context(), input)), "ok")
}

func TestEachActionHasItsOwnBucket(t *testing.T) {
	cloud := started(t)
	cloud.EnforceRateLimits()
	client, answer, served := cloud.client(Region, AccessKey, SecretKey), "ok", -1
	for ; answer == "ok" && served < 1000; served++ {
		answer = code(client.RunInstances(t.Context(), launchInput("token")))
	}
	want(t, answer, "RequestLimitExceeded")
	want(t, code(client.DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{})), "ok")
	if served < 5 {
		t.Errorf("a bucket of 5 served %d calls", served)
	}
}
