<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:clmatrix:regressions:{{ links::value(site) }}</id>
  <title>clmatrix: regressions and fixes</title>
  <author><name>clmatrix</name></author>
  <link rel="self" href="{{ site }}/feed.atom"/>
  <link href="{{ site }}/regressions"/>
  <updated>{{ updated.to_rfc3339() }}</updated>
{%- for entry in entries %}
  <entry>
    <id>{{ entry.id.urn() }}</id>
    <title>{{ entry.title }}</title>
    <link href="{{ site }}{{ entry.link }}"/>
    <updated>{{ entry.updated.to_rfc3339() }}</updated>
    <summary>{{ entry.summary }}</summary>
  </entry>
{%- endfor %}
</feed>
