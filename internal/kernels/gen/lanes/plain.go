package lanes

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// WriteGo writes the kernel as a plain Go function named after it, with the suffix Go.
func (k *Kernel) WriteGo(out io.Writer) {
	w := goWriter{out: out, names: map[*node]string{}, float: "float32", record: "bodyAt"}
	if k.wide {
		w.record = "frameAt"
	}
	w.printf("func %sGo%s {", k.name, k.signature())
	if k.form != batchForm {
		w.float = "float64"
	}
	program := k.program()
	params := 0
	for _, n := range program {
		for _, arg := range n.args {
			if arg != nil && arg.op == opParam {
				params = max(params, arg.offset+1)
			}
		}
	}
	if params > 0 {
		w.printf("p := (*[%d]%s)(unsafe.Pointer(params))", params, w.float)
	}
	switch k.form {
	case recordForm:
		w.openRecords(k, program)
	case columnForm:
		w.widths = k.widths
		w.printf("columns := (*[%d]column)(unsafe.Pointer(table))", len(k.widths))
		w.printf("for i := range uintptr(rows) {")
	case batchForm:
		w.printf("for i := range lanes {")
		// With b at the lane's first number, all the others are at constant offsets.
		w.printf("b := (*[%d]float32)(unsafe.Add(unsafe.Pointer(batches), i>>3*%d+i&7*4))", 8*k.widths[0]-7, 32*k.widths[0])
	}
	w.declared = map[string]bool{}
	for _, n := range program {
		w.operation(n)
	}
	w.printf("}\n}\n")
}

type goWriter struct {
	out      io.Writer
	float    string
	record   string // the function that finds a lane's body
	widths   []int
	names    map[*node]string
	declared map[string]bool
}

func (w *goWriter) printf(format string, args ...any) { fmt.Fprintf(w.out, format+"\n", args...) }

// once declares a variable unless that has been done.
func (w *goWriter) once(name, format string, args ...any) string {
	if !w.declared[name] {
		w.declared[name] = true
		w.printf("%s := %s", name, fmt.Sprintf(format, args...))
	}
	return name
}

func (w *goWriter) define(n *node, format string, args ...any) {
	w.names[n] = w.once("v"+strconv.Itoa(len(w.names)), format, args...)
}

func (w *goWriter) column(i int) string {
	return w.once("c"+strconv.Itoa(i), "(*[%d]float64)(unsafe.Add(columns[%d].base, i*columns[%[2]d].stride))", w.widths[i], i)
}

func (w *goWriter) body(name string, vector int) string {
	return w.once(name+strconv.Itoa(vector), "%s(bodies, &b[%d])", w.record, 8*vector)
}

func (w *goWriter) openRecords(k *Kernel, program []*node) {
	w.printf("t := (*[%d]column)(unsafe.Pointer(tables))", len(k.tables))
	w.printf("for i, slot := range unsafe.Slice(slots, count) {")
	for i, used := range k.usedTables(program) {
		by := k.tables[i].by
		if used {
			index, stride := "slot", fmt.Sprintf("t[%d].stride", i)
			switch by.kind {
			case byField:
				index = fmt.Sprintf("*(*int32)(unsafe.Add(r%d, %d))", by.from, by.offset)
			case bySlot:
				stride = strconv.Itoa(k.tables[i].size)
			}
			w.printf("r%d := unsafe.Add(t[%[1]d].base, uintptr(%s)*%s)", i, index, stride)
		}
	}
}

// cell returns the expression and the type of a cell that is some way after a node's.
func cell(n *node, after int) (expression, kind string) {
	kind = map[int]string{boolCell: "bool", singleCell: "float32", doubleCell: "float64"}[n.cell]
	return fmt.Sprintf("*(*%s)(unsafe.Add(r%d, %d))", kind, n.place, n.offset+after*n.cell), kind
}

// operand returns an expression for n, reading it first if it is a leaf.
func (w *goWriter) operand(n *node) string {
	switch n.op {
	case opConst:
		return fmt.Sprintf("%s(%v)", w.float, n.number)
	case opTruth:
		return strconv.FormatBool(n.number != 0)
	case opParam:
		return fmt.Sprintf("p[%d]", n.offset)
	case opField:
		return fmt.Sprintf("b[%d]", 8*n.offset)
	case opCell:
		from, _ := cell(n, 0)
		if w.names[n] == "" && n.cell == singleCell {
			w.define(n, "float64(%s)", from)
		} else if w.names[n] == "" {
			w.define(n, "%s", from)
		}
	case opColumn:
		if w.names[n] == "" {
			w.define(n, "%s[%d]", w.column(n.place), n.offset)
		}
	}
	return w.names[n]
}

func (w *goWriter) operation(n *node) {
	var args []any
	for _, arg := range n.args {
		if arg != nil {
			args = append(args, w.operand(arg))
		}
	}
	switch n.op {
	case opGather:
		w.define(n, "%s[%d]", w.body("read", n.place), n.offset)
	case opScatter:
		to := w.body("write", 2+n.place)
		w.printf("if &%s[0] != bodies {", to)
		for i, arg := range args {
			w.printf("%s[%d] = %s", to, n.offset+i, arg)
		}
		w.printf("}")
	case opEntry:
		w.define(n, "entryAt(columns[%d].base, %s)[%d]", n.place, args[0], n.offset)
	case opReport:
		w.printf("unsafe.Slice(reports, count)[i] = report(%s)", args[0])
	case opPause:
	case opOnly:
		w.printf("if !%s {\ncontinue\n}", args[0])
	case opStoreCells:
		for i, arg := range args {
			to, kind := cell(n, i)
			if n.cell == singleCell {
				arg = fmt.Sprintf("%s(%s)", kind, arg)
			}
			w.printf("%s = %s", to, arg)
		}
	case opStore:
		w.printf("b[%d] = %s", 8*n.offset, args[0])
	case opStoreColumn:
		w.printf("%s[%d] = %s", w.column(n.place), n.offset, args[0])
	default:
		w.define(n, strings.ReplaceAll(expressions[n.op], "F", w.float), args...)
	}
}

// expressions spells each operation in Go, with F for the number type. The
// conversions forbid fusing; a quotient needs one because the compiler turns
// division by a power of two into a product.
var expressions = map[opcode]string{
	opAdd:    "%s + %s",
	opSub:    "%s - %s",
	opMul:    "F(%s * %s)",
	opDiv:    "F(%s / %s)",
	opSqrt:   "F(math.Sqrt(float64(%s)))",
	opMin:    "lesser(%s, %s)",
	opMax:    "greater(%s, %s)",
	opLess:   "%s < %s",
	opAnd:    "%s && %s",
	opOr:     "%s || %s",
	opNot:    "!%s",
	opNarrow: "F(float32(%s))",
	opSelect: "choose(%s, %s, %s)",

	opFirstByte: "firstByte(%s)",
	opWhole:     "F(int32(%s))",
}
