package misuse

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/fulcrum/fulcrum/geom/shape"
)

// brief prints a value with its types' names and without its zero fields.
type brief struct{ value any }

func (b brief) String() string {
	v := reflect.ValueOf(b.value)
	var parts []string
	switch _, speaks := b.value.(fmt.Stringer); {
	case speaks || !v.IsValid():
		return fmt.Sprint(b.value)
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, brief{v.Index(i).Interface()}.String())
		}
		return strings.Join(parts, ", ")
	case v.Kind() == reflect.Pointer:
		if s, ok := b.value.(shape.Shape); ok {
			lo, hi := s.Bounds()
			return fmt.Sprintf("%T%.3g", s, hi.Sub(lo))
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if !value.IsZero() && field.IsExported() {
				parts = append(parts, field.Name+":"+brief{value.Interface()}.String())
			}
		}
		return strings.TrimPrefix(v.Type().Name(), "Vec3") + "{" + strings.Join(parts, " ") + "}"
	case v.CanFloat():
		return fmt.Sprintf("%s%.4g", strings.TrimPrefix(v.Type().Name(), "float64"), v.Float())
	}
	return fmt.Sprint(b.value)
}
