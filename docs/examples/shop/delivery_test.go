package main

import "testing"

func TestSmallOrderPays(t *testing.T) {
	if got := delivery(49); got != 5 {
		t.Errorf("delivery costs %d, want 5", got)
	}
}
