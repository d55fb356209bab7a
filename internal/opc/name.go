package opc

import (
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// QualifiedName is a name in the only form that the API takes and gives:
// /Compute-<identity domain>/<container>/<object>, or /oracle/<container>/<object>.
// Two spellings name one object exactly when their qualified names are equal.
type QualifiedName string

// Container is /Compute-<identity domain>/<user>. The signed-in user's gives
// short names their meaning.
type Container string

var wellFormedName = regexp.MustCompile(`^(/(Compute-[^/]+|oracle)/[^/]+/)?[\w.-]+(/[\w.-]+)*$`)

// ContainerOf returns a user's container.
func ContainerOf(identityDomain, user string) Container {
	return Container("/Compute-" + identityDomain + "/" + user)
}

// IdentityDomain is the domain of the user.
func (c Container) IdentityDomain() string {
	return strings.TrimPrefix(path.Dir(string(c)), "/Compute-")
}

// User is the bare name of the user.
func (c Container) User() string { return path.Base(string(c)) }

// CheckName accepts a short or a qualified name.
func CheckName(name string) error {
	// "." and ".." are made of allowed characters, but would alter a URL's path.
	if rooted := "/" + strings.TrimPrefix(name, "/"); !wellFormedName.MatchString(name) || path.Clean(rooted) != rooted {
		return errors.New(`must be a name like "web" or "/Compute-<identity domain>/<user>/web". ` +
			`After the user, a name has only letters, digits, "-", "_" and ".", in parts joined by "/"`)
	}
	return nil
}

// IsQualified tells a qualified name from a short one.
func IsQualified(name string) bool { return strings.HasPrefix(name, "/") }

// Qualify reads a name as a user wrote it. "" stays unset.
func (c Container) Qualify(name string) QualifiedName {
	if name == "" || IsQualified(name) {
		return QualifiedName(name)
	}
	return QualifiedName(string(c) + "/" + name)
}

// Shorten spells a name for the state. Only the container's own are shortened.
func (c Container) Shorten(name QualifiedName) string {
	return strings.TrimPrefix(string(name), string(c)+"/")
}

// Container returns the container that holds the object.
func (n QualifiedName) Container() Container {
	parts := strings.Split(string(n), "/")
	return Container(strings.Join(parts[:min(3, len(parts))], "/"))
}

// IsOracles tells the service's own objects from those that users make.
func (n QualifiedName) IsOracles() bool { return strings.HasPrefix(string(n), "/oracle/") }

// URL addresses the object in a collection, such as "/instance".
func (n QualifiedName) URL(collection string) url.URL { return url.URL{Path: collection + string(n)} }

// Parent drops the last part, such as the id that ends an instance's name.
func (n QualifiedName) Parent() QualifiedName { return QualifiedName(path.Dir(string(n))) }

// Base is the last part.
func (n QualifiedName) Base() string { return string(n)[strings.LastIndex(string(n), "/")+1:] }

// On the wire a nat entry is a qualified name behind a prefix that gives its type.
const (
	// PoolPrefix alone is also written in a configuration.
	PoolPrefix                 = "ippool:"
	sharedReservationPrefix    = "ipreservation:"
	ipNetworkReservationPrefix = "network/v1/ipreservation:"
)

// CheckNAT accepts an address pool or a reservation's name.
func CheckNAT(entry string) error {
	if strings.HasPrefix(entry, PoolPrefix+"/") {
		return CheckName(strings.TrimPrefix(entry, PoolPrefix))
	}
	return CheckName(entry)
}

// QualifyNAT spells a configured nat entry for the wire.
func (c Container) QualifyNAT(entry string, sharedNetwork bool) string {
	switch {
	case strings.HasPrefix(entry, PoolPrefix):
		return entry
	case sharedNetwork:
		return sharedReservationPrefix + string(c.Qualify(entry))
	default:
		return ipNetworkReservationPrefix + string(c.Qualify(entry))
	}
}

// ShortenNAT spells the API's nat entry for the state.
func (c Container) ShortenNAT(entry string) string {
	if strings.HasPrefix(entry, PoolPrefix) {
		return entry
	}
	return c.Shorten(QualifiedName(entry[strings.Index(entry, ":")+1:]))
}
