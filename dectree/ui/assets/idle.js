/** Call `act` again and again, whenever Streamlit has finished drawing the page. */
function whenIdle(act) {
  let wasIdle = false;
  setInterval(() => {
    const idle = document.querySelector("[data-testid=stApp]")?.dataset.testScriptState === "notRunning";
    if (idle && wasIdle) act();
    wasIdle = idle;
  }, 50);
}
