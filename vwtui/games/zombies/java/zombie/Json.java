package zombie;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Just enough JSON for the lines that vwtui sends, since the JDK has none. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** A Map, List, String, Double, Boolean or null. */
    static Object parse(String text) {
        return new Json(text).value();
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
            quoted.append(plain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
        }
        return quoted.append('"').toString();
    }

    private Object value() {
        if (takes('{')) {
            Map<String, Object> table = new HashMap<>();
            while (!takes('}')) {
                String key = (String) value();
                takes(':');
                table.put(key, value());
                takes(',');
            }
            return table;
        }
        if (takes('[')) {
            List<Object> list = new ArrayList<>();
            while (!takes(']')) {
                list.add(value());
                takes(',');
            }
            return list;
        }
        return takes('"') ? string() : word();
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
            if (c != '\\') {
                string.append(c);
            } else if (text.charAt(at) == 'u') {
                string.append((char) Integer.parseInt(text.substring(at + 1, at + 5), 16));
                at += 5;
            } else {
                string.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
            }
        }
        return string.toString();
    }

    private Object word() {
        int start = at;
        while (at < text.length() && ",]} ".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        if (word.equals("true") || word.equals("false")) {
            return Boolean.valueOf(word);
        }
        return word.equals("null") ? null : Double.valueOf(word);
    }

    private boolean takes(char expected) {
        while (text.charAt(at) == ' ') {
            at++;
        }
        boolean found = text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }
}
