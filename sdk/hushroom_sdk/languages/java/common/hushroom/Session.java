package hushroom;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Protocol 1, on the socket that the seat was handed, or else as JSON lines. */
final class Session {
    private static final int MAX_ERROR_LENGTH = 500;

    private final OutputStream output = new FileOutputStream(FileDescriptor.out);
    private final Supplier<? extends Bot> newBot;
    private Wire wire;
    private BufferedReader lines;
    private Bot bot;
    private String startError;

    Session(Supplier<? extends Bot> newBot) {
        this.newBot = newBot;
    }

    @SuppressWarnings("unchecked")
    void run() {
        String token = System.getenv("HUSHROOM_TOKEN");
        if (token == null) quit("A bot is started by the referee. Try: hushroom check --help");
        System.setOut(System.err);
        try {
            if (System.getenv("HUSHROOM_CONNECTED") != null) wire = new Wire();
            else lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            System.setIn(InputStream.nullInputStream());
            send(Map.of("type", "hello", "protocol", 1, "token", token));
            for (Map<String, Object> message; (message = (Map<String, Object>) receive()) != null; ) {
                switch ((String) message.get("type")) {
                    case "start" -> start(message);
                    case "act" -> send(answer(message));
                    case "end" -> end(message);
                    case "fault" -> System.err.printf(
                            "hushroom: %s: %s%n", message.get("kind"), message.get("message"));
                    case "bye" -> System.exit(0); // even if the bot has started threads
                    default -> {}
                }
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private void start(Map<String, Object> setup) {
        bot = null;
        startError = null;
        try {
            bot = newBot.get();
            if (!bot.game().equals(setup.get("game"))) quit("This bot plays only " + bot.game());
            bot.readStart(setup);
            bot.start();
        } catch (Throwable error) {
            startError = report(error);
        }
    }

    private Map<String, Object> answer(Map<String, Object> request) {
        Map<String, Object> reply = new LinkedHashMap<>();
        reply.put("type", "move");
        reply.put("id", request.get("id"));
        reply.put("move", null);
        try {
            Object move = startError == null ? bot.act(request) : null;
            if (move == Bot.SUBSTITUTE) reply.put("substitute", true);
            else if (move != null) reply.put("move", move);
            else if (startError == null) reply.put("error", request.get("ask") + "() returned null");
            else reply.put("error", "it failed to start: " + startError);
        } catch (Throwable error) {
            reply.put("error", report(error));
        }
        return reply;
    }

    private void end(Map<String, Object> message) {
        Double score = message.get("score") instanceof Number number ? number.doubleValue() : null;
        try {
            if (bot != null) bot.end(new Bot.Result((String) message.get("outcome"), score));
        } catch (Throwable error) {
            report(error);
        }
    }

    private Object receive() throws IOException {
        if (wire != null) return wire.receive();
        String line = lines.readLine();
        return line == null ? null : Json.parse(line);
    }

    private void send(Map<String, Object> message) throws IOException {
        if (wire != null) wire.send(message);
        else output.write(Json.write(message).concat("\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Prints the stack for the bot's author, and returns one line for the referee. */
    private static String report(Throwable error) {
        error.printStackTrace();
        String text = error.toString();
        if (text.codePointCount(0, text.length()) > MAX_ERROR_LENGTH) {
            text = text.substring(0, text.offsetByCodePoints(0, MAX_ERROR_LENGTH));
        }
        for (StackTraceElement place : error.getStackTrace()) {
            if (place.getModuleName() == null) { // the bot's own code, and not the JDK's
                return text + " (" + place.getFileName() + ", line " + place.getLineNumber() + ")";
            }
        }
        return text;
    }

    private static void quit(String reason) {
        System.err.println(reason);
        System.exit(1);
    }
}
