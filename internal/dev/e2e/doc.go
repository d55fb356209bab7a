// Package e2e tests the whole provider through the real CLIs: Terraform's
// language features, the log, the examples and the installed package.
package e2e
