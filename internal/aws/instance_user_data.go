package aws

import (
	"context"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/text/unicode/norm"
)

const mostUserData = 16384

var userDataRows = t.Rows(
	userDataRow("user_data", "Data for the instance to read as it boots, at most 16384 bytes. Text that is valid base64 counts as already encoded. "+
		"Removing it clears it. What a launch template supplied is left alone.").ConflictsWith("user_data_base64"),
	userDataRow("user_data_base64", "`user_data` in base64, for bytes that are not text. Moving the same bytes between the two is no change.").
		ValidOrEmpty(unless("must be base64; put plain text in user_data", isBase64)),
	t.Bool("user_data_replace_on_change", "Makes a change of user data replace the instance.").Optional().Default(false).Local(),
)

func userDataRow(name, doc string) row {
	return stopping(t.String(name, doc), setUserData).Optional().Valid(fitsUserData).SameWhen(sameUserData).
		ReplacesIf("`user_data_replace_on_change` is set", replacesOnUserData, "user_data_replace_on_change")
}

var setUserData = newStep("changing the user data", func(ctx context.Context, op *op) error {
	return op.Client.modify(ctx, op.Old.ID, ec2.ModifyInstanceAttributeInput{
		UserData: &types.SecureBlobAttributeValue{Value: []byte(op.New.userData())},
	})
}, modifyAttribute).NeedsStop()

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
func (m *instance) userData() string {
	if m.UserData != "" {
		return decoded(m.UserData)
	}
	return decoded(m.UserDataBase64)
}

// reportUserData puts live bytes in the attribute that state uses, in a form
// that reads back as the same bytes.
func (m *instance) reportUserData(bytes string, stored *instance) {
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

func replacesOnUserData(_ context.Context, op *op) (bool, error) {
	return op.New.UserDataReplaceOnChange, nil
}

func sameUserData(_ context.Context, op *op) (bool, error) {
	if op.Unknown("user_data", "user_data_base64") {
		return false, nil
	}
	wanted := op.New.userData()
	if wanted == op.Old.userData() {
		return true, nil
	}
	// Before version 6, upstream stored a hash.
	if op.Old.UserData == fmt.Sprintf("%x", sha1.Sum([]byte(wanted))) {
		return true, nil
	}
	if op.WasConfigured("user_data") || op.WasConfigured("user_data_base64") {
		return false, nil
	}
	// Upstream stores the bytes even if they look like base64, and keeps
	// user_data_base64 after its removal.
	return wanted != "" && wanted == op.Old.UserData || wanted == "" && (op.New.LaunchTemplate != nil || op.Old.UserData == ""), nil
}

func warnOfEncodedUserData(op *op) {
	if (op.Old == nil || op.Changed("user_data")) && op.New.UserData != "" && isBase64(op.New.UserData) {
		op.Warn("user_data is taken as base64", "It is valid base64, so the instance gets the bytes that it encodes. "+
			"If that is meant, move it to user_data_base64. If not, set user_data_base64 = base64encode(...).")
	}
}
