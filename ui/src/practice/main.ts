/** The page that the tour works on. */
import "./practice.css";

const status = document.querySelector("[role=status]") as HTMLElement;
const total = document.querySelector("#total") as HTMLElement;
let owed = 0;

for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => {
    const [dish, price] = Array.from(button.closest("tr")?.cells ?? [], (cell) => cell.textContent);
    owed += Number(price?.slice(1) ?? 0);
    status.textContent = dish ? `Added ${dish} to your tray` : "You rang the bell";
    total.textContent = dish ? `$${owed.toFixed(2)} so far` : "Coming right up!";
  });
}
