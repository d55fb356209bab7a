package instance

import (
	"context"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/text/unicode/norm"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const mostUserData = 16384

var (
	userDataPath       = t.Path("user_data")
	userDataBase64Path = t.Path("user_data_base64")
)

var userDataRows = t.Rows(
	userDataRow("user_data", "Data for the instance to read as it boots, at most 16384 bytes. Text that is valid base64 counts as already encoded. "+
		"Removing it clears it. What a launch template supplied is left alone.", fitsUserData).ConflictsWith("user_data_base64"),
	userDataRow("user_data_base64", "`user_data` in base64, for bytes that are not text. Moving the same bytes between the two changes only the state.", validBase64UserData),
	t.Bool("user_data_replace_on_change", "Makes a change of user data replace the instance.").Optional().Default(false).StateOnly(),
)

func userDataRow(name, doc string, valid func(string) error) row {
	return stopping(t.String(name, doc), setUserData).Optional().Valid(valid).SameIf(sameUserData, "user_data", "user_data_base64").
		StateOnlyIf(movesUserData).EmptyIsReported().
		ReplacesIf("`user_data_replace_on_change` is set", replacesOnUserData, "user_data_replace_on_change")
}

var setUserData = newStep("changing the user data", func(ctx context.Context, update *updatePhase) error {
	return modify(ctx, update.Client, update.Old.ID, ec2.ModifyInstanceAttributeInput{
		UserData: &types.SecureBlobAttributeValue{Value: []byte(update.New.userData())},
	})
}, modifyAttributeCall).NeedsStop()

func isBase64(text string) bool {
	_, err := base64.StdEncoding.DecodeString(text)
	return err == nil
}

func decoded(text string) string {
	if bytes, err := base64.StdEncoding.DecodeString(text); err == nil {
		return string(bytes)
	}
	return text
}

func encoded(bytes string) string { return base64.StdEncoding.EncodeToString([]byte(bytes)) }

// userData returns the bytes that the instance sees.
func (m *model) userData() string {
	if m.UserData != "" {
		return decoded(m.UserData)
	}
	return decoded(m.UserDataBase64)
}

// reportUserData puts live bytes in the attribute that state uses, in a form
// that reads back as the same bytes.
func (m *model) reportUserData(bytes string, read *readPhase) {
	stored := read.Stored
	isText := utf8.ValidString(bytes) && norm.NFC.IsNormalString(bytes) && !isBase64(bytes)
	switch {
	case read.During == engine.BeforeWrite && stored.userData() == "":
		// Data that is new since the plan conflicts with an edit of either attribute.
		m.UserData, m.UserDataBase64 = encoded(bytes), encoded(bytes)
	case isText && stored.UserDataBase64 == "":
		m.UserData = bytes
	case stored.UserData != "":
		m.UserData = encoded(bytes)
	default:
		m.UserDataBase64 = encoded(bytes)
	}
}

func fitsUserData(text string) error {
	if size := len(decoded(text)); size > mostUserData {
		return fmt.Errorf("holds %d bytes; shorten or compress it to %d", size, mostUserData)
	}
	return nil
}

func validBase64UserData(text string) error {
	if err := fitsUserData(text); err != nil || isBase64(text) {
		return err
	}
	return errors.New("must be base64; put plain text in user_data")
}

func replacesOnUserData(_ context.Context, plan *planPhase) (bool, error) {
	return plan.New.UserDataReplaceOnChange, nil
}

// hasUserData knows that before version 6, upstream stored a hash.
func (m *model) hasUserData(bytes string) bool {
	return m.userData() == bytes || m.UserData == fmt.Sprintf("%x", sha1.Sum([]byte(bytes)))
}

// movesUserData holds if the same bytes go from one attribute to the other.
func movesUserData(change engine.Change[model]) bool {
	old, wanted := change.Old, change.New
	moves := (old.UserData == "") != (wanted.UserData == "") || (old.UserDataBase64 == "") != (wanted.UserDataBase64 == "")
	return moves && wanted.userData() != "" && old.hasUserData(wanted.userData())
}

func sameUserData(c *comparison) bool {
	wanted := c.Wanted.userData()
	if c.Actual.hasUserData(wanted) {
		return c.During != engine.InPlan || !movesUserData(engine.Change[model]{Old: c.Actual, New: c.Wanted})
	}
	if c.WasConfigured(userDataPath, userDataBase64Path) {
		return false
	}
	// Upstream stores the bytes even if they look like base64, and keeps
	// user_data_base64 after its removal.
	return wanted != "" && wanted == c.Actual.UserData || wanted == "" && (hasTemplate(c) || c.During == engine.InPlan && c.Actual.UserData == "")
}

func warnOfEncodedUserData(draft *draftPhase) {
	if draft.New.UserData != "" && isBase64(draft.New.UserData) {
		draft.Warn("user_data is taken as base64", "It is valid base64, so the instance gets the bytes that it encodes. "+
			"If that is meant, move it to user_data_base64. If not, set user_data_base64 = base64encode(...).")
	}
}
