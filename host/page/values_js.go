package page

import "syscall/js"

var uint8Array = js.Global().Get("Uint8Array")

func toArray(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func fromArray(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// catch returns what JavaScript throws.
func catch(call func()) (err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case js.Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	call()
	return nil
}

// await blocks until a promise is settled, so a function that JavaScript calls must not use it.
func await(promise js.Value) error {
	settled := make(chan error, 1)
	resolve := js.FuncOf(func(js.Value, []js.Value) any { settled <- nil; return nil })
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled <- js.Error{Value: js.Global().Get("Object").Invoke(args[0])}
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	return <-settled
}
