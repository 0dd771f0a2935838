/** Caches a function by its first argument. That argument, such as a finished Report, must not change afterwards. */
export function memo<Key extends object, Value, Rest extends unknown[]>(
  compute: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const values = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    let value = values.get(key);
    if (value === undefined && !values.has(key)) values.set(key, (value = compute(key, ...rest)));
    return value as Value;
  };
}

/** A map's value for a key, which is made and added if there is none. */
export function getOrAdd<Key, Value>(map: Map<Key, Value>, key: Key, make: (key: Key) => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make(key)));
  return value;
}
