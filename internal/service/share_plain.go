//go:build !race

package service

import "assent/internal/model/record"

func watch(record.Record)           {}
func mustBeUnchanged(record.Record) {}
