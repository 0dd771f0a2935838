/** Caches a function by its first argument. That argument, such as a finished Report, must not change afterwards. */
export function memo<Key extends object, Value, Rest extends unknown[]>(
  compute: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const values = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    if (!values.has(key)) values.set(key, compute(key, ...rest));
    return values.get(key) as Value;
  };
}
