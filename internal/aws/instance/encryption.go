package instance

import (
	"cmp"
	"context"
	"errors"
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

func lacksEncryption(c *comparison) bool {
	actual, wanted := engine.Values[*bool](c)
	return values.From(wanted) && actual != nil && !*actual
}

func lacksKey(c *comparison) bool {
	_, wanted := engine.Values[string](c)
	return wanted != ""
}

func sameEncryption[B volumeBlock](ctx context.Context, c *comparison) (bool, error) {
	actual, wanted := engine.Values[*bool](c)
	if wanted == nil || c.During == engine.InRefresh || actual == nil && c.During != engine.InPlan {
		return false, nil
	}
	_, block := engine.Enclosing[B](c)
	return encryptedAnyway(ctx, c.Client, actual, *wanted, values.From(block).snapshot() != "")
}

// encryptedAnyway reports whether a replacement would leave the volume as it is.
// Where it cannot tell, it errs on the side of keeping the instance.
func encryptedAnyway(ctx context.Context, c *aws.Client, actual *bool, wanted, fromSnapshot bool) (bool, error) {
	switch {
	case actual == nil && wanted:
		return false, engine.CannotTell("EC2 has not reported whether the volume is encrypted. Check that it is.")
	case actual == nil, *actual == wanted:
		return true, nil
	case wanted:
		return false, nil
	}
	byDefault, err := c.EncryptsByDefault(ctx)
	if err == nil && !byDefault && fromSnapshot {
		return false, engine.CannotTell("The volume is encrypted, and the snapshot in snapshot_id may be too. Remove encrypted = false.")
	}
	return byDefault, inDoubt(err, "whether the account demands the encryption that the volume has")
}

func isKeyAlias(key string) bool {
	return strings.HasPrefix(key, "alias/") || strings.Contains(key, ":alias/")
}

func keyID(ctx context.Context, c *aws.Client, key string) (string, error) {
	if isKeyAlias(key) {
		return c.KeyID(ctx, key)
	}
	return key[strings.LastIndex(key, "/")+1:], nil
}

func sameKey(ctx context.Context, c *comparison) (bool, error) {
	actual, wanted := engine.Values[string](c)
	if actual != "" && isKeyAlias(wanted) && c.During != engine.InPlan && c.During != engine.AfterCreate {
		return true, nil // The volume's key stays, even if its alias moves on.
	}
	return areOneKey(ctx, c.Client, actual, wanted)
}

func areOneKey(ctx context.Context, c *aws.Client, actual, wanted string) (bool, error) {
	if actual == "" || wanted == "" {
		return false, nil
	}
	actualID, actualErr := keyID(ctx, c, actual)
	wantedID, wantedErr := keyID(ctx, c, wanted)
	err := cmp.Or(wantedErr, actualErr)
	if aws.IsUnanswered(err) && isKeyAlias(actual) && isKeyAlias(wanted) {
		return false, nil // EC2 reports no alias, so the configuration has changed.
	}
	return actualID == wantedID, inDoubt(err, "whether kms_key_id names the key that the volume has")
}
