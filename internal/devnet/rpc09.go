package devnet

import "slices"

// What JSON-RPC 0.10 added, in requests and in results.
var (
	newParams = []string{"response_flags", "proof", "proof_facts"}
	newFields = []string{
		"event_commitment", "transaction_commitment", "receipt_commitment", "state_diff_commitment",
		"event_count", "transaction_count", "state_diff_length", // block headers
		"transaction_index", "event_index", // events
		"migrated_compiled_classes", // state diffs
		"proof_facts",               // transactions
	}
)

// RPC09 makes the node look like one of JSON-RPC 0.9: it says so, refuses the parameters that 0.10
// added, and leaves out the fields that 0.10 added.
func RPC09(r *Request, next func() *Reply) *Reply {
	if r.Method == "starknet_specVersion" {
		return &Reply{Result: "0.9.0"}
	}
	tooNew := false
	eachField(r.Params, func(object map[string]any, name string) {
		_, list := object[name].([]any)
		tooNew = tooNew || slices.Contains(newParams, name) || name == "address" && list
	})
	if tooNew {
		return &Reply{Error: &Error{Code: -32602, Message: "Invalid params"}}
	}
	reply := next()
	if reply != nil {
		eachField(reply.Result, func(object map[string]any, name string) {
			if slices.Contains(newFields, name) {
				delete(object, name)
			}
		})
	}
	return reply
}

func eachField(value any, visit func(object map[string]any, name string)) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			eachField(element, visit)
		}
	case map[string]any:
		for name, field := range value {
			visit(value, name)
			eachField(field, visit)
		}
	}
}
