package opc

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// qualifiedName is a name in the only form that the API takes and gives:
// /Compute-<identity domain>/<container>/<object>, or /oracle/<container>/<object>.
// Two spellings name one object exactly when their qualified names are equal.
type qualifiedName string

// container is /Compute-<identity domain>/<user>. The signed-in user's gives
// short names their meaning.
type container string

var wellFormedName = regexp.MustCompile(`^(/(Compute-[^/]+|oracle)/[^/]+/)?[\w.-]+(/[\w.-]+)*$`)

func containerOf(identityDomain, user string) container {
	return container("/Compute-" + identityDomain + "/" + user)
}

func (c container) identityDomain() string {
	return strings.TrimPrefix(path.Dir(string(c)), "/Compute-")
}
func (c container) user() string { return path.Base(string(c)) }

// checkName accepts a short or a qualified name.
func checkName(name string) error {
	// "." and ".." are made of allowed characters, but would alter a URL's path.
	if rooted := "/" + strings.TrimPrefix(name, "/"); !wellFormedName.MatchString(name) || path.Clean(rooted) != rooted {
		return fmt.Errorf(`must be a name like "web" or "/Compute-<identity domain>/<user>/web", not %q. `+
			`After the user, a name has only letters, digits, "-", "_" and ".", in parts joined by "/"`, name)
	}
	return nil
}

func isQualified(name string) bool { return strings.HasPrefix(name, "/") }

// qualify reads a name as a user wrote it. "" stays unset.
func (c container) qualify(name string) qualifiedName {
	if name == "" || isQualified(name) {
		return qualifiedName(name)
	}
	return qualifiedName(string(c) + "/" + name)
}

// shorten spells a name for the state. Only the container's own are shortened.
func (c container) shorten(name qualifiedName) string {
	return strings.TrimPrefix(string(name), string(c)+"/")
}

func (c container) qualifyAll(names []string) []qualifiedName { return convert(names, c.qualify) }
func (c container) shortenAll(names []qualifiedName) []string { return convert(names, c.shorten) }

// container returns the container that holds the object.
func (n qualifiedName) container() container {
	parts := strings.Split(string(n), "/")
	return container(strings.Join(parts[:min(3, len(parts))], "/"))
}

// parent drops the last part, such as the id that ends an instance's name.
func (n qualifiedName) parent() qualifiedName { return qualifiedName(path.Dir(string(n))) }

// base is the last part.
func (n qualifiedName) base() string { return string(n)[strings.LastIndex(string(n), "/")+1:] }

// On the wire a nat entry is a qualified name behind a prefix that gives its type.
const (
	poolPrefix                 = "ippool:"
	sharedReservationPrefix    = "ipreservation:"
	ipNetworkReservationPrefix = "network/v1/ipreservation:"
)

// checkNAT accepts an address pool or a reservation's name.
func checkNAT(entry string) error {
	if strings.HasPrefix(entry, poolPrefix+"/") {
		return checkName(strings.TrimPrefix(entry, poolPrefix))
	}
	return checkName(entry)
}

// qualifyNAT spells a configured nat entry for the wire.
func (c container) qualifyNAT(entry string, sharedNetwork bool) string {
	switch {
	case strings.HasPrefix(entry, poolPrefix):
		return entry
	case sharedNetwork:
		return sharedReservationPrefix + string(c.qualify(entry))
	default:
		return ipNetworkReservationPrefix + string(c.qualify(entry))
	}
}

// shortenNAT spells the API's nat entry for the state.
func (c container) shortenNAT(entry string) string {
	if strings.HasPrefix(entry, poolPrefix) {
		return entry
	}
	return c.shorten(qualifiedName(entry[strings.Index(entry, ":")+1:]))
}

func convert[From, To any](items []From, each func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, each(item))
	}
	return converted
}
