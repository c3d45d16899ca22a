package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// deployedVariables reads a file of NAME=value lines, and changes those values that differ on this machine.
// Each must be in the file, so that the drill cannot lean on one that real hosts would lack.
func deployedVariables(path string, changes map[string]string) (variables []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	unused := maps.Clone(changes)
	for line := range strings.Lines(string(text)) {
		name, value, found := strings.Cut(strings.TrimSpace(line), "=")
		if !found || strings.HasPrefix(name, "#") {
			continue
		}
		if changed, ok := changes[name]; ok {
			value = changed
		}
		delete(unused, name)
		variables = append(variables, name+"="+value)
	}
	if len(unused) > 0 {
		return nil, fmt.Errorf("%s lacks %v", path, slices.Sorted(maps.Keys(unused)))
	}
	return variables, nil
}
