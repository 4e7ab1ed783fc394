package suite

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// ReadHulls reads a file of point clouds, each a little-endian uint32 count and that many points of three
// float32. It skips the clouds that have no hull, such as flat ones. An empty path gives nil.
func ReadHulls(path string) ([]*shape.Hull, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	word := func() uint32 {
		w := binary.LittleEndian.Uint32(data)
		data = data[4:]
		return w
	}
	number := func() float64 { return float64(math.Float32frombits(word())) }
	var hulls []*shape.Hull
	for cloud := 1; len(data) > 0; cloud++ {
		if len(data) < 4 || uint64(len(data)) < 4+12*uint64(binary.LittleEndian.Uint32(data)) {
			return nil, fmt.Errorf("%s ends within cloud %d", path, cloud)
		}
		points := make([]geom.Vec3, word())
		for i := range points {
			points[i] = geom.Vec3{X: number(), Y: number(), Z: number()}
		}
		if hull, err := shape.NewHull(points); err == nil {
			hulls = append(hulls, hull)
		}
	}
	if len(hulls) == 0 {
		return nil, fmt.Errorf("%s has no cloud with a volume", path)
	}
	return hulls, nil
}
