// Package e2e tests the built binary from outside, as its users meet it: through HTTP, the command
// line and a browser. It takes the wire types from the product, and none of its rules.
//
// The harness is in main_test.go and the harness_*_test.go files. Most tests start with newProject,
// which gives them a project of their own on one shared server.
package e2e
