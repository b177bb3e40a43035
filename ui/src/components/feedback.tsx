/** What a view says when it has a problem, has nothing yet, or is waiting. */
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./controls";
import "./feedback.css";

const ICONS = { accent: Info, good: CircleCheck, warn: TriangleAlert, danger: CircleAlert };
export type NoticeTone = keyof typeof ICONS;

type NoticeProps = {
  tone: NoticeTone;
  title?: string;
  children?: ReactNode;
  actions?: ReactNode;
  onDismiss?: () => void;
};

export function Notice({ tone, title, children, actions, onDismiss }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      <Icon size={15} aria-hidden />
      <div className="notice-text selectable">
        {title && <strong>{title} </strong>}
        {children}
      </div>
      {actions}
      {onDismiss && <Button variant="quiet" icon={X} title="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

type EmptyProps = { icon: LucideIcon; title: string; children?: ReactNode; actions?: ReactNode };

/** Fills a whole view. */
export function Empty({ icon: Icon, title, children, actions }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon size={24} strokeWidth={1.6} aria-hidden />
      </span>
      <h2>{title}</h2>
      {children}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Fills a panel. */
export function Hint({ children }: { children: ReactNode }) {
  return <p className="hint">{children}</p>;
}

export function Spinner() {
  return <span className="spinner" aria-hidden />;
}
