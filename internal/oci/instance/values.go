package instance

import (
	"errors"
	"net/netip"
	"strconv"
)

// integer reads a number that upstream keeps in a string. It is nil for "".
func integer(written string) *int64 {
	n, err := strconv.ParseInt(written, 10, 64)
	if err != nil {
		return nil
	}
	return &n
}

func integerText(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}

func sameInteger(a, b string) bool {
	return integer(a) != nil && integerText(integer(a)) == integerText(integer(b))
}

func validInteger(written string) error {
	if n := integer(written); n == nil || *n < 0 {
		return errors.New("must be a whole number")
	}
	return nil
}

// truth reads a bool that upstream keeps in a string.
func truth(written string) bool {
	truth, _ := strconv.ParseBool(written) // validTruth has refused the rest.
	return truth
}

func sameTruth(a, b string) bool { return truth(a) == truth(b) }

func validTruth(written string) error {
	if _, err := strconv.ParseBool(written); err != nil {
		return errors.New("must be true or false")
	}
	return nil
}

func sameAddress(a, b string) bool {
	x, errA := netip.ParseAddr(a)
	y, errB := netip.ParseAddr(b)
	return errA == nil && errB == nil && x == y
}

func validAddress(written string) error {
	if _, err := netip.ParseAddr(written); err != nil {
		return errors.New("must be an IP address")
	}
	return nil
}

func validCIDR(written string) error {
	if _, err := netip.ParsePrefix(written); err != nil {
		return errors.New("must be a CIDR block")
	}
	return nil
}
