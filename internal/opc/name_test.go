package opc

import (
	"net/url"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The small alphabets make near misses common: one user's name is often a
// prefix of another's, and object parts look like the reserved prefixes.
var (
	containers = rapid.Custom(func(t *rapid.T) Container {
		return ContainerOf(
			rapid.StringMatching(`acme[0-9]?`).Draw(t, "domain"),
			rapid.StringMatching(`(ops|default)(@example\.com?)?[ +%?#:é]?`).Draw(t, "user"),
		)
	})
	shortNames = rapid.StringMatching(`(web|Web|oracle|Compute-acme|[\w-][\w.-]{0,3})(/(ops|[\w-][\w.-]{0,3})){0,2}`)
)

// checkProperty tries many names in each of rapid's checks, whose number and
// fixed seed package acctest sets with slower properties in mind.
func checkProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			property(t)
		}
	})
}

func TestQualifiedName_ownNamesHaveTwoSpellings(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		own, short := containers.Draw(t, "own"), shortNames.Draw(t, "short")
		long := string(own) + "/" + short
		for _, spelling := range []string{short, long} {
			if err := CheckName(spelling); err != nil {
				t.Fatal(err)
			}
			name := own.Qualify(spelling)
			if string(name) != long || own.Shorten(name) != short || name.Container() != own {
				t.Fatalf("%q qualifies to %q in %q, and shortens to %q", spelling, name, name.Container(), own.Shorten(name))
			}
		}
	})
}

func TestQualifiedName_otherContainersStayWhole(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		own, short := containers.Draw(t, "own"), shortNames.Draw(t, "short")
		others := rapid.OneOf(containers, rapid.Just(Container("/oracle/public")))
		theirs := string(others.Filter(func(c Container) bool { return c != own }).Draw(t, "other")) + "/" + short
		if got := own.Shorten(own.Qualify(theirs)); got != theirs {
			t.Fatalf("%q came back as %q", theirs, got)
		}
		if own.Qualify(theirs) == own.Qualify(short) {
			t.Fatalf("%q equals %q", theirs, short)
		}
	})
}

func TestQualifiedName_differentNamesStayDifferent(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		own, a, b := containers.Draw(t, "own"), shortNames.Draw(t, "a"), shortNames.Draw(t, "b")
		if same := own.Qualify(a) == own.Qualify(b); same != (a == b) {
			t.Fatalf("%q and %q: same is %t", a, b, same)
		}
	})
}

func TestQualifiedName_natSurvivesTheWire(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		own, other, short := containers.Draw(t, "own"), containers.Draw(t, "other"), shortNames.Draw(t, "short")
		entry := rapid.SampledFrom([]string{short, string(other) + "/" + short, "ippool:/oracle/public/" + short}).Draw(t, "entry")
		if err := CheckNAT(entry); err != nil {
			t.Fatal(err)
		}
		want := strings.TrimPrefix(entry, string(own)+"/")
		if got := own.ShortenNAT(own.QualifyNAT(entry, rapid.Bool().Draw(t, "shared"))); got != want {
			t.Fatalf("%q came back as %q, want %q", entry, got, want)
		}
	})
}

func TestQualifiedName_acceptedNamesCannotAlterAPath(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		written := rapid.StringMatching(`(/Compute-a/(u|\.\.|u\?#%))?(/?(web|\.|\.\.|%2e|\?|#)){1,3}`).Draw(t, "written")
		if CheckName(written) != nil {
			return
		}
		name := containers.Draw(t, "own").Qualify(written)
		at := name.URL("/platform/v1/orchestration")
		parsed, err := url.Parse(at.String())
		if err != nil || path.Clean(parsed.Path) != "/platform/v1/orchestration"+string(name) || parsed.RawQuery+parsed.Fragment != "" {
			t.Fatalf("%q reaches %q (%v)", written, parsed, err)
		}
	})
}

func TestCheckName(t *testing.T) {
	for _, name := range []string{
		"", "my web", "wéb", "web/", "/web", "a//b", "..", "a/../b", "a/.", "web?terminate=True",
		"/Compute-acme/web", "/Compute-acme/ops/", "/Compute-acme/../web", "/oracle", "ippool:/oracle/public/ippool",
	} {
		if CheckName(name) == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
