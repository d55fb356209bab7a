// Package acctest tests resources against the simulators.
//
// A cloud's tests describe each resource once, as a [Resource], and then use:
//
//   - [Resource.Session], which plays Terraform's part in-process for one
//     resource. It is fast, so most tests use it.
//   - [Resource.Matrix], which changes, sets and removes every argument,
//     in-process and through each real CLI.
//   - [Resource.Sweep], which repeats each operation with a fault at each call.
//   - [Resource.Safety], which makes seven sweeps of the matrix for the rules that
//     keep a resource safe when the cloud surprises us.
//   - [Resource.RandomEdits], which applies seeded sequences of edits.
//   - [Resource.Folder] and [EachCLI], for anything else that needs a real CLI.
//
// A configuration is given as an overlay on the resource's Base: its arguments
// override the base's, null unsets one, and its blocks replace the base's
// blocks of that type. "{name}" stands for a name that is unique to the
// resource, in configurations and in facts. In-process, unknown(x) is unknown
// in the plan and x in the apply.
//
// With -short, the real CLIs and the sweeps are left out. The variable CLI
// chooses among the CLIs, as in CLI=tofu. SWEEP=all runs the safety sweeps in
// full, and not their fixed sample.
package acctest
