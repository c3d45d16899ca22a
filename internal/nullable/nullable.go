// Package nullable converts between values and pointers where nil and the zero value mean the same.
package nullable

// Of is nil for the zero value.
func Of[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// Value is the zero value for nil.
func Value[T any](given *T) (value T) {
	if given != nil {
		value = *given
	}
	return value
}
