package hushroom;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Enough JSON for the protocol, since the JDK has none. It trusts its input to be well formed. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** Objects become maps, arrays lists, and numbers Long or Double. */
    static Object parse(String text) {
        return new Json(text).value();
    }

    static String write(Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            return String.valueOf(value);
        }
        if (value instanceof Collection<?> items) {
            StringJoiner list = new StringJoiner(",", "[", "]");
            for (Object item : items) list.add(write(item));
            return list.toString();
        }
        if (value.getClass().isArray()) { // by reflection, since an int[] is not an Object[]
            List<Object> items = new ArrayList<>();
            for (int i = 0; i < Array.getLength(value); i++) items.add(Array.get(value, i));
            return write(items);
        }
        if (value instanceof Map<?, ?> map) {
            StringJoiner object = new StringJoiner(",", "{", "}");
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                object.add(quote(entry.getKey()).concat(":").concat(write(entry.getValue())));
            }
            return object.toString();
        }
        return quote(value);
    }

    private static String quote(Object value) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : value.toString().toCharArray()) {
            boolean plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
            if (plain) quoted.append(letter);
            else quoted.append(String.format("\\u%04x", (int) letter));
        }
        return quoted.append('"').toString();
    }

    private Object value() {
        if (take('"')) return string();
        if (take('[')) {
            List<Object> list = new ArrayList<>();
            for (; !take(']'); take(',')) list.add(value());
            return list;
        }
        if (take('{')) {
            Map<Object, Object> map = new LinkedHashMap<>();
            for (; !take('}'); take(',')) {
                Object key = value();
                take(':');
                map.put(key, value());
            }
            return map;
        }
        return word();
    }

    private boolean take(char expected) {
        while (text.charAt(at) <= ' ') at++;
        if (text.charAt(at) != expected) return false;
        at++;
        return true;
    }

    private String string() {
        StringBuilder result = new StringBuilder();
        for (char letter; (letter = text.charAt(at++)) != '"'; ) {
            result.append(letter == '\\' ? escaped() : letter);
        }
        return result.toString();
    }

    private char escaped() {
        char letter = text.charAt(at++);
        if (letter == 'u') return (char) Integer.parseInt(text.substring(at, at += 4), 16);
        int place = "bfnrt".indexOf(letter);
        return place < 0 ? letter : "\b\f\n\r\t".charAt(place);
    }

    private Object word() {
        int from = at;
        while (at < text.length() && ",]} ".indexOf(text.charAt(at)) < 0) at++;
        String word = text.substring(from, at);
        if (word.equals("null")) return null;
        if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
        try {
            return Long.valueOf(word);
        } catch (NumberFormatException notWhole) {
            return Double.valueOf(word);
        }
    }
}
