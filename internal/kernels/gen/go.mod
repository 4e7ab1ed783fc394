module github.com/fulcrum/fulcrum/internal/kernels/gen

go 1.26.0

require (
	github.com/mmcloughlin/avo v0.6.0
	github.com/fulcrum/fulcrum v0.0.0
	github.com/stretchr/testify v1.12.1
)

require (
	github.com/go-gl/mathgl v1.2.0 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace github.com/fulcrum/fulcrum => ../../..
