package engine_test

import (
	"testing"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/acctest"
)

func TestDestroyWarning(t *testing.T) {
	s := variant(t, func(res *definition) {
		res.DestroyWarning = func(*server) (string, string) { return "others depend on it", "Move them first." }
	})
	s.Apply("").WantNoWarning()
	s.Plan(`image = "two"`).Want(acctest.Replace).WantWarning("others depend on it")
	s.Destroy().WantWarning("others depend on it", "Move them first.")
}
