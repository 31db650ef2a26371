// Package gate decides whether a transition is admitted, held or rejected, and why. Evaluate is a
// pure function of its facts and a time: the package does no I/O and reads no clock.
package gate
