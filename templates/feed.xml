<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:clmatrix:regressions:{{ links::escape_for_query(base_url) }}</id>
  <title>clmatrix: regressions and fixes</title>
  <author><name>clmatrix</name></author>
  <link rel="self" href="{{ base_url }}/feed.atom"/>
  <link href="{{ base_url }}/regressions"/>
  <updated>{{ updated.to_rfc3339() }}</updated>
{%- for entry in entries %}
  <entry>
    <id>{{ entry.id.urn() }}</id>
    <title>{{ entry.title }}</title>
    <link href="{{ base_url }}{{ entry.link }}"/>
    <updated>{{ entry.updated.to_rfc3339() }}</updated>
    <summary>{{ entry.summary }}</summary>
  </entry>
{%- endfor %}
</feed>
