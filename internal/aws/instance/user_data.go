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
)

const mostUserData = 16384

var (
	userDataPath       = t.Path("user_data")
	userDataBase64Path = t.Path("user_data_base64")
)

var userDataRows = t.Rows(
	userDataRow("user_data", "Data for the instance to read as it boots, at most 16384 bytes. Text that is valid base64 counts as already encoded. "+
		"Removing it clears it. What a launch template supplied is left alone.", fitsUserData).ConflictsWith("user_data_base64"),
	userDataRow("user_data_base64", "`user_data` in base64, for bytes that are not text. Moving the same bytes between the two is no change.", validBase64UserData),
	t.Bool("user_data_replace_on_change", "Makes a change of user data replace the instance.").Optional().Default(false).StateOnly(),
)

func userDataRow(name, doc string, valid func(string) error) row {
	return stopping(t.String(name, doc), setUserData).Optional().Valid(valid).SameIf(sameUserData).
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
func (m *model) reportUserData(bytes string, stored *model) {
	isText := utf8.ValidString(bytes) && norm.NFC.IsNormalString(bytes) && !isBase64(bytes)
	switch {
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

func sameUserData(c *comparison) bool {
	if c.Unknown(userDataPath, userDataBase64Path) {
		return false
	}
	wanted := c.Wanted.userData()
	if wanted == c.Actual.userData() {
		return true
	}
	// Before version 6, upstream stored a hash.
	if c.Actual.UserData == fmt.Sprintf("%x", sha1.Sum([]byte(wanted))) {
		return true
	}
	if c.WasConfigured(userDataPath, userDataBase64Path) {
		return false
	}
	// Upstream stores the bytes even if they look like base64, and keeps
	// user_data_base64 after its removal.
	return wanted != "" && wanted == c.Actual.UserData || wanted == "" && (c.Wanted.LaunchTemplate != nil || c.Actual.UserData == "")
}

func warnOfEncodedUserData(draft *draftPhase) {
	if draft.New.UserData != "" && isBase64(draft.New.UserData) {
		draft.Warn("user_data is taken as base64", "It is valid base64, so the instance gets the bytes that it encodes. "+
			"If that is meant, move it to user_data_base64. If not, set user_data_base64 = base64encode(...).")
	}
}
