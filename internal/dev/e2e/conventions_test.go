package e2e

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/provider"
	"github.com/terraformproviderpatched/terraform-provider-patched/internal/provider/clouds"
)

// breaches returns where cloud code does what the compiler cannot forbid: making
// a path after load, or starting a goroutine whose panic would end the process.
func breaches(files *token.FileSet, file *ast.File) (found []string) {
	ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
		method := ""
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 1 {
			if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
				method = selector.Sel.Name
			}
		}
		_, starts := node.(*ast.GoStmt)
		inFunction := slices.ContainsFunc(around, func(outer ast.Node) bool { _, is := outer.(*ast.BlockStmt); return is })
		switch {
		case starts || method == "Go":
			found = append(found, files.Position(node.Pos()).String()+": start goroutines with package guard")
		case method == "Path" && inFunction:
			found = append(found, files.Position(node.Pos()).String()+": make paths in package-level variables")
		}
		return true
	})
	return found
}

func TestCloudCode_keepsTheConventions(t *testing.T) {
	files := token.NewFileSet()
	const bad = "package p\nvar good = t.Path(`a`)\nvar f = func() { t.Path(`a`); go f(); group.Go(f) }"
	file, err := parser.ParseFile(files, "bad.go", bad, 0)
	must(t, err)
	if found := breaches(files, file); len(found) != 3 {
		t.Fatalf("the check found %q in a file with three breaches", found)
	}

	for _, cloud := range clouds.All() {
		must(t, filepath.WalkDir(filepath.Join(checkout, "internal", cloud.Name), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, 0)
			must(t, err)
			for _, breach := range breaches(files, file) {
				t.Error(breach)
			}
			return nil
		}))
	}
}

func TestSchema_marksEverySecretSettingSensitive(t *testing.T) {
	resp, err := provider.NewServer("test", nil, clouds.All()...).GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	must(t, err)
	var sensitive []string
	var collect func(prefix string, block *tfprotov6.SchemaBlock)
	collect = func(prefix string, block *tfprotov6.SchemaBlock) {
		for _, attr := range block.Attributes {
			if attr.Sensitive {
				sensitive = append(sensitive, prefix+attr.Name)
			}
		}
		for _, nested := range block.BlockTypes {
			collect(prefix+nested.TypeName+".", nested.Block)
		}
	}
	collect("", resp.Provider.Block)
	want := []string{
		"aws.assume_role_with_web_identity.web_identity_token", "aws.secret_key", "aws.token",
		"ibm.bluemix_api_key", "ibm.iam_refresh_token", "ibm.iam_token", "ibm.ibmcloud_api_key",
		"oci.private_key", "oci.private_key_password", "opc.password",
	}
	if slices.Sort(sensitive); !slices.Equal(sensitive, want) {
		t.Errorf("the sensitive settings are %q, want %q", sensitive, want)
	}
}
