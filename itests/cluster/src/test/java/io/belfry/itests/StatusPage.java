package io.belfry.itests;

import com.sun.security.auth.module.UnixSystem;
import io.belfry.cluster.HttpAccess;
import io.belfry.cluster.KarafNode;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** A node's status page in a headless Chromium, which can resolve no name and so reaches nothing but loopback. */
final class StatusPage implements AutoCloseable {
    private final ChromeDriver browser;

    /** With both programs named, Selenium downloads neither. */
    StatusPage(Path chromium, Path chromedriver) {
        var options = new ChromeOptions()
                .setBinary(chromium.toFile())
                .addArguments(
                        "--headless",
                        "--window-size=1280,900",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (new UnixSystem().getUid() == 0) {
            // Chromium refuses to start as root with its sandbox.
            options.addArguments("--no-sandbox");
        }
        // It does not know the authority of a test's cluster.
        options.setAcceptInsecureCerts(true);
        var logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.WARNING);
        options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.toFile())
                        .build(),
                options);
    }

    void open(KarafNode node) {
        open(node, node.http().statusPage());
    }

    void open(KarafNode node, URI address) {
        HttpAccess http = node.http();
        browser.get(address.toString().replace("://", "://" + http.user() + ":" + http.password() + "@"));
    }

    /** The text of each element that a selector finds, all from one moment. */
    List<String> texts(String selector) {
        var texts = (List<?>) script(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText ?? e.textContent)", selector);
        return texts.stream().map(String.class::cast).toList();
    }

    String text(String selector) {
        return String.join("\n", texts(selector));
    }

    /** The id, name or text of what has the focus. */
    String focused() {
        return (String) script("const e = document.activeElement; return e.id || e.name || e.textContent");
    }

    void press(CharSequence... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }

    void click(String selector) {
        browser.findElement(By.cssSelector(selector)).click();
    }

    Object script(String code, Object... arguments) {
        return browser.executeScript(code, arguments);
    }

    void emulate(int width, String colourScheme) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    /** The page and its tables, as far as they must be scrolled sideways. */
    List<String> tooWide() {
        var names = (List<?>) script("""
                return [...document.querySelectorAll('html, .scrolls:has(table)')]
                  .filter(e => e.scrollWidth > e.clientWidth).map(e => e.id || e.tagName)
                """);
        return names.stream().map(String.class::cast).toList();
    }

    /** Has the requests that match fail, as if the network had lost them, and lets all others through. */
    void block(String... patterns) {
        browser.executeCdpCommand("Network.enable", Map.of());
        browser.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", List.of(patterns)));
    }

    /** Errors of scripts, failed loads and breaches of the page's policy, since the last call. */
    List<String> complaints() {
        return browser.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        browser.quit();
    }
}
