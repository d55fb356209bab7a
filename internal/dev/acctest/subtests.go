package acctest

import (
	"sync"
	"testing"
)

// concurrentSubtests is far above the number of cores, as these tests mostly
// wait for pending states and retries.
const concurrentSubtests = 24

// sideBySide runs subtests concurrently, beyond the limit of -parallel.
func sideBySide(t *testing.T, count int, name func(int) string, test func(*testing.T, int)) {
	t.Helper()
	var running sync.WaitGroup
	slots := make(chan struct{}, concurrentSubtests)
	for i := range count {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			t.Run(name(i), func(t *testing.T) { test(t, i) })
		})
	}
	running.Wait()
}

// labelled starts each failure with a label.
type labelled struct {
	TB
	label string
}

func (l labelled) Errorf(format string, args ...any) {
	l.Helper()
	l.TB.Errorf("%s: "+format, append([]any{l.label}, args...)...)
}

func (l labelled) Fatalf(format string, args ...any) {
	l.Helper()
	l.TB.Fatalf("%s: "+format, append([]any{l.label}, args...)...)
}
