package oci

import (
	"cmp"
	"crypto/rsa"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/common/auth"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine"
)

const (
	authAPIKey            = "ApiKey"
	authSecurityToken     = "SecurityToken"
	authInstance          = "InstancePrincipal"
	authInstanceWithCerts = "InstancePrincipalWithCerts"
	authResource          = "ResourcePrincipal"
	authWorkload          = "OKEWorkloadIdentity"
)

var authModes = []string{authAPIKey, authSecurityToken, authInstance, authInstanceWithCerts, authResource, authWorkload}

// credentials returns the SDK's provider for the chosen auth mode.
func (s settings) credentials(env environment) (common.ConfigurationProvider, error) {
	mode := canonical(s.Auth, authModes...)
	if s.Region == "" && (mode == authSecurityToken || mode == authInstance || mode == authInstanceWithCerts) {
		return nil, missing("region")
	}
	switch mode {
	case authSecurityToken:
		if s.ConfigFileProfile == "" {
			return nil, missing("config_file_profile")
		}
		return common.ConfigurationProviderForSessionTokenWithProfile(env.configFile(), s.ConfigFileProfile, s.PrivateKeyPassword)
	case authInstance:
		return auth.InstancePrincipalConfigurationProviderForRegion(common.StringToRegion(s.Region))
	case authInstanceWithCerts:
		return certificates(cmp.Or(env("TF_VAR_test_certificates_location"), env("OCI_test_certificates_location"), env("test_certificates_location")),
			common.StringToRegion(s.Region))
	case authResource:
		if s.Region != "" && env(auth.ResourcePrincipalRegionEnvVar) == "" {
			return auth.ResourcePrincipalConfigurationProviderForRegion(common.StringToRegion(s.Region))
		}
		return auth.ResourcePrincipalConfigurationProvider()
	case authWorkload:
		return auth.OkeWorkloadIdentityConfigurationProvider()
	default:
		return s.apiKey(env)
	}
}

func missing(name string) error { return engine.MissingSetting(name, "OCI_"+strings.ToUpper(name)) }

// apiKey takes each part of the credentials from the settings, else from the profile.
func (s settings) apiKey(env environment) (common.ConfigurationProvider, error) {
	profile, err := s.profile(env)
	if err != nil {
		return nil, err
	}
	var problems []error
	part := func(name, setting string, fromProfile func() (string, error)) string {
		if setting == "" {
			setting, _ = fromProfile() // A profile that lacks the value leaves it empty.
		}
		if setting == "" {
			problems = append(problems, missing(name))
		}
		return setting
	}
	identity := common.NewRawConfigurationProvider(
		part("tenancy_ocid", s.TenancyOCID, profile.TenancyOCID),
		part("user_ocid", s.UserOCID, profile.UserOCID),
		part("region", s.Region, profile.Region),
		part("fingerprint", s.Fingerprint, profile.KeyFingerprint),
		"", nil)
	key, err := s.privateKey(env, profile)
	return parsedKey{identity, key}, errors.Join(append(problems, err)...)
}

// profile reads the named profile, then DEFAULT, from the SDK's configuration file.
func (s settings) profile(env environment) (common.ConfigurationProvider, error) {
	named, err := common.ConfigurationProviderFromFileWithProfile(env.configFile(), cmp.Or(s.ConfigFileProfile, "DEFAULT"), s.PrivateKeyPassword)
	if err != nil {
		return nil, err
	}
	// Without this check a misspelt profile would silently act as DEFAULT.
	if _, err := named.AuthType(); err != nil && s.ConfigFileProfile != "" {
		return nil, fmt.Errorf("config_file_profile %q must name a profile in %s: %w", s.ConfigFileProfile, env.configFile(), err)
	}
	fallback, err := common.ConfigurationProviderFromFile(env.configFile(), s.PrivateKeyPassword)
	if err != nil {
		return nil, err
	}
	return common.ComposingConfigurationProvider([]common.ConfigurationProvider{named, fallback})
}

func (s settings) privateKey(env environment, profile common.KeyProvider) (*rsa.PrivateKey, error) {
	name, text := "private_key", []byte(strings.ReplaceAll(s.PrivateKey, `\n`, "\n"))
	switch {
	case s.PrivateKey != "":
	case s.PrivateKeyPath != "":
		var err error
		name = "private_key_path"
		if text, err = os.ReadFile(env.expandHome(s.PrivateKeyPath)); err != nil {
			// The path stays out of the message, since it may be a key given by mistake.
			return nil, fmt.Errorf("private_key_path must name a readable key file: %w", errors.Unwrap(err))
		}
	default:
		key, err := profile.PrivateRSAKey()
		if err != nil {
			return nil, fmt.Errorf("%w, or give the profile a readable key_file", missing("private_key_path"))
		}
		return key, nil
	}
	key, err := common.PrivateKeyFromBytesWithPassword(text, []byte(s.PrivateKeyPassword))
	if err != nil {
		return nil, fmt.Errorf("%s must give an RSA key in PEM form, with private_key_password if it is encrypted: %w", name, err)
	}
	return key, nil
}

// parsedKey spares the SDK from parsing the key again for every request.
type parsedKey struct {
	common.ConfigurationProvider
	key *rsa.PrivateKey
}

func (p parsedKey) PrivateRSAKey() (*rsa.PrivateKey, error) { return p.key, nil }

// certificates signs in as an instance with the files in a folder.
func certificates(folder string, region common.Region) (common.ConfigurationProvider, error) {
	leaf, leafErr := os.ReadFile(filepath.Join(folder, "ip_cert.pem"))
	key, keyErr := os.ReadFile(filepath.Join(folder, "ip_key.pem"))
	intermediate, intermediateErr := os.ReadFile(filepath.Join(folder, "intermediate.pem"))
	passphrase, passphraseErr := os.ReadFile(filepath.Join(folder, "leaf_passphrase"))
	if errors.Is(passphraseErr, os.ErrNotExist) {
		passphraseErr = nil
	}
	if err := errors.Join(leafErr, keyErr, intermediateErr, passphraseErr); err != nil {
		return nil, fmt.Errorf("auth %s needs its certificates in the working folder: %w", authInstanceWithCerts, err)
	}
	return auth.InstancePrincipalConfigurationWithCerts(region, leaf, passphrase, key, [][]byte{intermediate})
}

// inRegion lets the region setting outrank the one that comes with the credentials.
type inRegion struct {
	common.ConfigurationProvider
	region string
}

func (p inRegion) Region() (string, error) { return p.region, nil }

// environment reads the provider's environment variables.
type environment func(name string) string

func (env environment) expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok {
		return filepath.Join(cmp.Or(env("HOME"), env("USERPROFILE")), rest)
	}
	return path
}

// configFile finds the file of profiles as the SDK does.
func (env environment) configFile() string {
	usual := env.expandHome("~/.oci/config")
	if _, err := os.Stat(usual); err != nil {
		return cmp.Or(env("OCI_CONFIG_FILE"), usual)
	}
	return usual
}

// canonical returns the API's spelling of a word that is matched without case.
func canonical(word string, spellings ...string) string {
	for _, spelling := range spellings {
		if strings.EqualFold(word, spelling) {
			return spelling
		}
	}
	return word
}
