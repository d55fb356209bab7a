package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/aws"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/cloudapi/values"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

func checkEncrypts[B volumeBlock](config *configPhase) error {
	if _, v := asVolumes(engine.Enclosing[B](config)); v.Key != "" && v.Encrypted != nil && !*v.Encrypted {
		return errors.New("needs encrypted = true")
	}
	return nil
}

// encryptedAnyway reports whether a replacement would leave the volume as it is.
// Where it cannot tell, it errs on the side of keeping the instance.
func encryptedAnyway[B volumeBlock](ctx context.Context, c *comparison) (bool, error) {
	actual, wanted := engine.Values[*bool](c)
	switch {
	case wanted == nil, c.During == engine.InRefresh:
		return false, nil
	case actual == nil && *wanted:
		return false, engine.CannotTell("EC2 has not reported whether the volume is encrypted. If it is not, apply with -replace.")
	case actual == nil:
		return true, nil
	case !*actual:
		return false, nil
	}
	byDefault, err := c.Client.EncryptsByDefault(ctx)
	_, block := engine.Enclosing[B](c)
	switch snapshot := values.From(block).snapshot(); {
	case aws.IsDenied(err):
		return false, engine.CannotTell(fmt.Sprintf("The volume is encrypted, and the account may demand that: %s.", err))
	case err == nil && !byDefault && snapshot != "":
		return false, engine.CannotTell(fmt.Sprintf(
			"The volume is encrypted, and %s may be too. Remove encrypted = false, or apply with -replace to launch without encryption.", snapshot))
	}
	return byDefault, err
}

func isKeyAlias(key string) bool {
	return strings.HasPrefix(key, "alias/") || strings.Contains(key, ":alias/")
}

func keyID(ctx context.Context, c *aws.Client, key string) (string, error) {
	if isKeyAlias(key) {
		return c.AliasTarget(ctx, key)
	}
	return key[strings.LastIndex(key, "/")+1:], nil
}

func sameKey(ctx context.Context, c *comparison) (bool, error) {
	actual, wanted := engine.Values[string](c)
	if actual == "" || wanted == "" {
		return false, nil
	}
	if isKeyAlias(wanted) && c.During != engine.InPlan {
		return true, nil // The volume's key stays, even if its alias moves on.
	}
	actualID, actualErr := keyID(ctx, c.Client, actual)
	wantedID, wantedErr := keyID(ctx, c.Client, wanted)
	switch err := cmp.Or(wantedErr, actualErr); {
	case aws.IsNotFound(err), aws.IsDenied(err) && isKeyAlias(actual) && isKeyAlias(wanted):
		return false, nil
	case aws.IsDenied(err):
		return false, engine.CannotTell(fmt.Sprintf("Only KMS can tell whether %s and %s are one key: %s.", actual, wanted, err))
	default:
		return actualID == wantedID, err
	}
}
