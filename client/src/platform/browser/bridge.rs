//! The one way between the program and its page. `web/services.js` has the other end.

#![expect(unsafe_code, reason = "platform glue")]

use serde::de::DeserializeOwned;
use serde_json::Value;

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// Calls a service with JSON and bytes. Returns the length of its answer, or -1 for none.
    fn page_call(json: *const u8, json_length: usize, bytes: *const u8, length: usize) -> i32;
    /// Copies out the answer, or in a worker the job, that the page is holding.
    fn page_take(into: *mut u8);
    safe fn page_now() -> f64;
}

pub(super) fn milliseconds() -> f64 {
    page_now()
}

pub(super) fn take(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the page writes as many bytes as it has just said that it holds.
    unsafe { page_take(bytes.as_mut_ptr()) };
    bytes
}

/// `call` is a list: the service's name, and then its arguments.
pub(super) fn exchange(call: Value, bytes: &[u8]) -> Option<Vec<u8>> {
    let json = call.to_string();
    // SAFETY: the page only reads the two slices, and only during the call.
    let length = unsafe { page_call(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len()) };
    usize::try_from(length).ok().map(take)
}

pub(super) fn tell(call: Value) {
    exchange(call, &[]);
}

pub(super) fn ask<T: DeserializeOwned>(call: Value) -> Option<T> {
    ask_with(call, &[])
}

pub(super) fn ask_with<T: DeserializeOwned>(call: Value, bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(&exchange(call, bytes)?).ok()
}

/// What a worker calls instead of `main`, holding a job of this length.
// SAFETY: nothing else in the program exports this name.
#[unsafe(no_mangle)]
extern "C" fn counterstack_work(length: usize) {
    exchange(Value::Null, &counterstack_bot::worker::work(&take(length)));
}

/// What a worker calls first, holding the engine's weights.
// SAFETY: nothing else in the program exports this name.
#[unsafe(no_mangle)]
extern "C" fn counterstack_weights(length: usize) {
    counterstack_bot::worker::use_weights(take(length));
}
