/** A private desktop, live. A frame is asked for only when the last one is on show, and only while this can be seen. */
import { type ReactNode, useEffect, useRef, useState } from "react";
import { asProblem, commands, type PictureRef } from "../../backend";
import { Hint } from "../../components/feedback";
import { Picture } from "../../components/picture/Picture";
import { prose } from "../../format";

const PAUSE_MS = 100;

export function Screen({ name, children }: { name: string; children: ReactNode }) {
  const [picture, setPicture] = useState<PictureRef>();
  const [problem, setProblem] = useState<string>();
  const loading = useRef(false);

  useEffect(() => {
    let [watching, last] = [true, 0];
    async function look() {
      const next = await commands.watchDesktop(name);
      if (!watching || next.id === last) return;
      last = next.id;
      loading.current = true;
      setPicture(next);
    }
    async function watch() {
      while (watching) {
        if (!loading.current && !document.hidden) {
          setProblem(
            await look().then(
              () => undefined,
              (thrown) => asProblem(thrown).message,
            ),
          );
        }
        await new Promise((wake) => setTimeout(wake, PAUSE_MS));
      }
    }
    watch();
    return () => {
      watching = false;
    };
  }, [name]);

  if (problem) return <Hint>{prose(problem)}</Hint>;
  if (!picture) return <div className="grow" />;
  const onLoad = () => {
    loading.current = false;
  };
  return (
    <Picture picture={picture} label="The private desktop" onLoad={onLoad}>
      {children}
    </Picture>
  );
}
