package api

import (
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// optional is a field that may be absent or null. Value is nil if it is absent, and points to
// T's zero value if it is null.
type optional[T any] struct {
	Value *T
	null  bool
}

func (o *optional[T]) UnmarshalJSON(data []byte) error {
	o.Value, o.null = new(T), string(data) == "null"
	return json.Unmarshal(data, o.Value)
}

func (optional[T]) Schema(registry huma.Registry) *huma.Schema {
	schema := *registry.Schema(reflect.TypeFor[T](), false, "")
	schema.Nullable = true
	return &schema
}

func (o optional[T]) orZero() (value T) {
	if o.Value != nil {
		value = *o.Value
	}
	return value
}
