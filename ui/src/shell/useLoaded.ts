import { useEffect, useEffectEvent, useState } from "react";
import { asProblem, type Problem } from "../backend";

/** Loads again whenever `key` changes. Until the new value comes the old one stays. */
export function useLoaded<T>(key: string, load: () => Promise<T>) {
  const [loaded, setLoaded] = useState<{ value?: T; problem?: Problem }>({});
  const start = useEffectEvent(load);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for all that `load` depends on
  useEffect(() => {
    let wanted = true;
    start().then(
      (value) => wanted && setLoaded({ value }),
      (thrown) => wanted && setLoaded({ problem: asProblem(thrown) }),
    );
    return () => {
      wanted = false;
    };
  }, [key]);
  return loaded;
}
