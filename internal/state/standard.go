package state

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	oldrand "math/rand"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"time"
	"unique"
	"unsafe"
)

// These types are often held in interfaces: by a container/list, by decoded JSON, or by a rand.Rand.
func init() {
	for _, value := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0,
		[]any{}, map[string]any{}, time.Time{}, time.Duration(0),
	} {
		NameEverywhere(reflect.TypeOf(value), fmt.Sprintf("fulcrum.go.%T", value))
	}
	NameEverywhere(reflect.TypeOf(oldrand.NewSource(0)).Elem(), "fulcrum.rand.Source")
	NameEverywhere(reflect.TypeFor[rand.PCG](), "fulcrum.rand.PCG")
	NameEverywhere(reflect.TypeFor[rand.ChaCha8](), "fulcrum.rand.ChaCha8")
}

// describeStandardTypes states what reflection cannot tell of the types in Go's own library.
func describeStandardTypes(c *Catalogue) {
	// The fields of these depend on the size of a word, and their text leaves out a Float's precision.
	marshalWith(c, (*big.Int).GobEncode, (*big.Int).GobDecode)
	marshalWith(c, (*big.Rat).GobEncode, (*big.Rat).GobDecode)
	marshalWith(c, (*big.Float).GobEncode, (*big.Float).GobDecode)

	marshalWith(c, (*netip.Addr).MarshalBinary, (*netip.Addr).UnmarshalBinary).repair = repairAddress
	marshalWith(c, marshalHandle, unmarshalHandle).repair = repairHandle

	// Time's own marshalling keeps a zone's offset and loses its rules.
	known := zones{}
	marshalWith(c, marshalTime, known.unmarshalTime)
	Form(c, zoneOf, known.location)
	c.rules[reflect.TypeFor[*time.Location]()].form.fallible = true

	descriptor := reflect.TypeOf(reflect.TypeFor[int]())
	c.rule(descriptor, rule{interned: true, digest: func(h *Hasher, at unsafe.Pointer) {
		h.text(fmt.Sprint(reflect.NewAt(descriptor, at).Elem()))
	}})
}

func marshalWith[T any](c *Catalogue, marshal func(*T) ([]byte, error), unmarshal func(*T, []byte) error) *codec {
	k := &codec{usage: always, notation: asBinary, marshal: func(at unsafe.Pointer) ([]byte, error) { return marshal((*T)(at)) }}
	k.unmarshal[asBinary] = func(at unsafe.Pointer, data []byte) error { return unmarshal((*T)(at), data) }
	c.rule(reflect.TypeFor[T](), rule{codec: k})
	return k
}

// isProcessLocal reports whether one of Go's own types holds a pointer that must be copied as it is, and cannot be saved.
// A unique.Handle is compared by address, and a slog.Value keeps a string or a slice as a pointer to its first element.
func isProcessLocal(t reflect.Type) bool {
	return t.PkgPath() == "unique" && strings.HasPrefix(t.Name(), "Handle[") || t.PkgPath() == "log/slog" && t.Name() == "Value"
}

// marshalHandle gives no bytes for the zero handle, and otherwise a 1 and the string.
func marshalHandle(h *unique.Handle[string]) ([]byte, error) {
	if *h == (unique.Handle[string]{}) {
		return nil, nil
	}
	return []byte("\x01" + h.Value()), nil
}

func unmarshalHandle(h *unique.Handle[string], data []byte) error {
	if len(data) > 0 {
		*h = unique.Make(string(data[1:]))
	}
	return nil
}

func repairHandle(at unsafe.Pointer) {
	if h := (*unique.Handle[string])(at); *h != (unique.Handle[string]{}) {
		*h = unique.Make(h.Value())
	}
}

// repairAddress interns an address's family again. One that is not the library's own copy passes for IPv6, with the right bytes and zone.
func repairAddress(at unsafe.Pointer) {
	a := (*netip.Addr)(at)
	if !a.IsValid() {
		return
	}
	isV6 := reflect.ValueOf(a).Elem().FieldByName("z").Field(0).Elem().FieldByName("isV6").Bool()
	*a = netip.AddrFrom16(a.As16()).WithZone(a.Zone())
	if !isV6 {
		*a = a.Unmap()
	}
}

// A zone is how a time.Location is saved.
type zone struct {
	Name   string
	Fixed  bool // otherwise it is the machine's own, or has its rules in the time zone database
	Offset int  // of a fixed one, in seconds
}

func zoneOf(l *time.Location) zone {
	if l == time.Local {
		return zone{Name: "Local"}
	}
	t := time.Unix(0, 0).In(l) // any instant will do: a zone with rules has a change before it or after
	start, end := t.ZoneBounds()
	if name, offset := t.Zone(); l != time.UTC && name == l.String() && start.IsZero() && end.IsZero() {
		return zone{name, true, offset}
	}
	return zone{Name: l.String()}
}

// zones remembers the locations that have been read from the database.
type zones map[string]*time.Location

func (known zones) location(z zone) (*time.Location, error) {
	if z.Fixed {
		return time.FixedZone(z.Name, z.Offset), nil
	}
	if known[z.Name] == nil {
		l, err := time.LoadLocation(z.Name)
		if err != nil {
			return nil, fmt.Errorf("%w; import time/tzdata, or keep times in UTC", err)
		}
		known[z.Name] = l
	}
	return known[z.Name], nil
}

// instant is the part of a saved time.Time that comes before the name of its zone.
type instant struct {
	Seconds     int64
	Nanoseconds uint32
	Fixed       bool
	Offset      int32
}

func marshalTime(t *time.Time) ([]byte, error) {
	z := zoneOf(t.Location())
	data, err := binary.Append(nil, binary.LittleEndian, instant{t.Unix(), uint32(t.Nanosecond()), z.Fixed, int32(z.Offset)})
	return append(data, z.Name...), err
}

func (known zones) unmarshalTime(t *time.Time, data []byte) error {
	var i instant
	n, err := binary.Decode(data, binary.LittleEndian, &i)
	if err != nil {
		return errors.New("it is not a time")
	}
	l, err := known.location(zone{string(data[n:]), i.Fixed, int(i.Offset)})
	*t = time.Unix(i.Seconds, int64(i.Nanoseconds)).In(cmp.Or(l, time.UTC))
	return err
}
